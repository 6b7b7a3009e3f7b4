from apps.core.actions import artifacts, credentials, notices, people, sign_in

__all__ = ["artifacts", "credentials", "notices", "people", "sign_in"]
