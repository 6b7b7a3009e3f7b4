from apps.core.actions import people, sign_in

__all__ = ["people", "sign_in"]
