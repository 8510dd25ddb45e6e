"""The GitHub from which the stored corpora of released versions were synced. It must run on their sandboxes too."""

from datetime import date

OWNER_TOKEN, FORMER_TOKEN = "token-of-owner", "token-of-former-owner"
IDS = {"owner": 11, "former-owner": 12, "guild": 21, "hush": 22, "ada": 31, "bob": 32, "eve": 33, "gone": 34}
STRANGER_ID = 41
WAITING = ["waiting-one", "waiting-two", "waiting-three"]
"""The accounts that the unfinished jobs had yet to read."""


def populate(hub):
    """As it was at the snapshot named `first`."""
    guild, hush = (hub.add_organization(login, id=IDS[login]) for login in ("guild", "hush"))
    tool, vault = hub.add_repository(guild, "tool", id=101), hub.add_repository(hush, "vault", id=102, private=True)
    for login, token in (("owner", OWNER_TOKEN), ("former-owner", FORMER_TOKEN)):
        hub.tokens[token] = hub.tokens[hub.add_token(hub.add_user(login, id=IDS[login], private_organizations=[hush]))]

    ada = hub.add_user("ada", id=IDS["ada"], name="Ada Éxample", bio="Builds engines", followers=7, hireable=True)
    engine = hub.add_repository(ada, "engine", id=103, stars=5)
    ada.social_accounts.append(("generic", "https://ada.example"))
    ada.organizations.append(guild)
    ada.private_organizations.append(hush)
    ada.collaborations.append(tool)
    ada.pins += [engine, hub.add_gist("notes", id=104)]
    ada.restricted[date(2025, 3, 9)] = 2
    hub.contribute(ada, "commit", engine, "2025-03-01", count=3)
    hub.contribute(ada, "pull_request", tool, "2025-03-05T10:00:00")
    hub.contribute(ada, "issue", vault, "2025-03-06T10:00:00")

    bob = hub.add_user("bob", id=IDS["bob"], location="Berlin", organizations=[guild])
    hub.contribute(bob, "pull_request_review", tool, "2025-03-07T10:00:00")
    hub.contribute(hub.add_user("eve", id=IDS["eve"]), "issue", tool, "2025-03-08T10:00:00")
    hub.add_user("gone", id=IDS["gone"])
    hub.add_bot("helper[bot]", id=35)
    hub.add_user("searched", id=36, location="Oslo")
    for number, login in enumerate(WAITING):
        user = hub.add_user(login, id=51 + number, name=login.title(), location="Waitingham", organizations=[guild])
        hub.contribute(user, "issue", tool, "2024-06-10T10:00:00")
        hub.contribute(user, "commit", tool, "2025-06-10", count=2)


def change(hub):
    """A rename, a takeover, a deletion, an edit and more work."""
    ada = hub.rename("ada", "countess")
    ada.social_accounts.append(("generic", "https://countess.example"))
    hub.contribute(ada, "issue", ada.collaborations[0], "2025-03-20T10:00:00")
    hub.edit(ada, followers=8)
    hub.rename("bob", "robert")
    hub.add_user("bob", id=STRANGER_ID, name="A Stranger")
    hub.delete("gone")
