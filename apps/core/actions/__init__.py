from apps.core.actions import artifacts, credentials, notices, people, restores, sign_in

__all__ = ["artifacts", "credentials", "notices", "people", "restores", "sign_in"]
