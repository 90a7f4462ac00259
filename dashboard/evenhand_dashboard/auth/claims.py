"""What a provider's claims prove of a person, and the role that this gives them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from evenhand_dashboard.auth.sessions import Person
from evenhand_dashboard.auth.site import Provider, is_about_email
from evenhand_warehouse.errors import listing
from evenhand_warehouse.messages import option
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.store.accounts import ANALYST, VIEWER

Claims = Mapping[str, Any]

# The standard's claim, and the one that Entra ID sends in its place if it is asked to.
VERIFICATIONS = ("email_verified", "xms_edov")
YES = (True, "true", "1")
# The log may hold the values of these. They are what rules go by, and name nobody.
HARMLESS = ("sub", "hd", "tid", *VERIFICATIONS)
MAX_CLAIMS_LOGGED = 60


@dataclass(frozen=True)
class Identity:
    """Someone whom a provider has signed in.

    Attributes:
        provider: That provider, with its rules.
        id_token: The claims of their ID token, whose signature has been checked.
        user_info: What the UserInfo endpoint says of the same subject. It only fills the token's gaps.
    """

    provider: Provider
    id_token: Claims
    user_info: Claims = field(default_factory=dict)

    @property
    def needs_user_info(self) -> bool:
        """Whether a rule goes by a claim that the ID token leaves out, as Okta's does."""
        if self._has_email_rules and not self.id_token.keys() & VERIFICATIONS:
            return True
        return self._has_group_rules and self.provider.groups_claim not in self.id_token

    @property
    def verified_email(self) -> str:
        """Their address if the provider has verified it, since many let people type their own."""
        # A verification holds only for the address that it came with.
        for claims in (self.id_token, self.user_info):
            for name in VERIFICATIONS:
                if name in claims:
                    return _text(claims, "email") if claims[name] in YES else ""
        return ""

    @property
    def domain(self) -> str:
        """The domain that they are proved to belong to, if any."""
        if self.provider.is_google:
            # Anyone can open a personal account under a work address, and keep it after they have left.
            return _text(self.id_token, "hd")
        return _domain_of(self.verified_email)

    @property
    def groups(self) -> list[str]:
        name = self.provider.groups_claim
        groups = self.id_token.get(name, self.user_info.get(name))
        if isinstance(groups, str):  # some providers send no list for one group
            return [groups]
        if isinstance(groups, list):
            return [str(group) for group in groups]
        return []

    def person(self) -> Person | None:
        """Returns them with the highest role that a rule gives, or None if none gives any."""
        name = self.verified_email or self.id_token.get("preferred_username") or self.id_token["sub"]
        for role, rules in ((ANALYST, self.provider.analysts), (VIEWER, self.provider.viewers)):
            if any(self._meets(rule) for rule in rules):
                return Person(str(name), role)
        return None

    def described(self) -> str:
        """Returns, for the log, which claims they have and why a rule may have passed them by."""
        sentences = [f"The ID token has: {_named(self.id_token)}."]
        if self.user_info:
            sentences.append(f"UserInfo has: {_named(self.user_info)}.")
        if self._has_email_rules:
            sentences.append(self._about_email())
        if self._has_group_rules:
            sentences.append(self._about_groups())
        return " ".join(sentences)

    @property
    def has_too_many_groups(self) -> bool:
        """Whether a rule needs their groups, and Entra ID has left them out, as it does beyond 200."""
        if not self._has_group_rules or self.groups:
            return False
        kept_elsewhere = self.id_token.get("_claim_names")
        if isinstance(kept_elsewhere, Mapping) and self.provider.groups_claim in kept_elsewhere:
            return True
        return self.provider.groups_claim == "groups" and self.id_token.get("hasgroups") in YES

    @property
    def _has_email_rules(self) -> bool:
        return any(is_about_email(rule) for rule in self.provider.rules)

    @property
    def _has_group_rules(self) -> bool:
        return any(rule.startswith("group:") for rule in self.provider.rules)

    def _meets(self, rule: str) -> bool:
        if not is_about_email(rule):
            groups = [f"group:{group}" for group in self.groups]
            return rule in ("*", f"sub:{self.id_token['sub']}", *groups)
        if rule.startswith("@"):
            return rule.lower() == f"@{self.domain}"
        return rule.lower() == self.verified_email

    def _about_email(self) -> str:
        if self.provider.is_google and not self.domain:
            return "Without hd it is a personal Google account, which no @domain rule admits."
        if self.verified_email:
            return f"Their verified address is at {shortened(_domain_of(self.verified_email))}."
        return "No address counts, as none comes with a true email_verified or xms_edov."

    def _about_groups(self) -> str:
        name = self.provider.groups_claim
        if self.has_too_many_groups:
            return (
                "They are in too many groups for a token to list (group overage). Have the provider send"
                " only this application's groups, or use its roles with"
                f" {option('oidc_groups_claim', 'roles')}."
            )
        if name in self.id_token or name in self.user_info:
            return f'No rule names any of the {len(self.groups):,} in "{name}".'
        return f'There is no claim "{name}". See {option("oidc_scopes")} and {option("oidc_groups_claim")}.'


def _text(claims: Claims, name: str) -> str:
    """Returns a claim in lower case, or nothing if it is not text."""
    value = claims.get(name)
    if not isinstance(value, str):
        return ""
    return value.lower()


def _domain_of(email: str) -> str:
    _, at, domain = email.rpartition("@")
    return domain if at else ""


def _named(claims: Claims) -> str:
    names = []
    for name in sorted(claims):
        if name in HARMLESS:
            names.append(f"{name}={claims[name]}")
        else:
            names.append(name)
    return listing(names, MAX_CLAIMS_LOGGED)
