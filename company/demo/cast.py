from apps.core.models import Principal


def who(username: str) -> Principal:
    return Principal.objects.get(username=username)
