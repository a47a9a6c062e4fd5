"""The network's last layers, for actions that Stable-Baselines3's own cannot make, or make slowly.

Those are actions with many elements, with both choices and numbers, with options, or about the
cells or entities of the observation.
"""

import functools
import math
from typing import Any

import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from sb3_contrib.common.recurrent.policies import RecurrentActorCriticPolicy
from stable_baselines3.common.policies import ActorCriticPolicy
from torch import nn

from iv4xrl.training.distributions import AtSites, Categoricals, Chances, Counts, Normals
from iv4xrl.training.features import Features
from iv4xrl.training.plans import Head

LOG_DEVIATION = -0.7
"""At first. The usual noise is as wide as half the range, and sends many actions to its ends."""

_SITE_WIDTH = 32
_FEW_SITES = 32
"""An action may match so few by chance, and then needs outputs that are not shared among them."""


class _Head(nn.Module):
    def __init__(self, plan: Head, latent: int, features: Features) -> None:
        super().__init__()
        self.size, self.group, self.conditions = plan["size"], plan["group"], plan["conditions"]
        self._counts = Counts(plan["counts"]) if plan["counts"] else None
        encoder = None if self.group is None else features.encoders[self.group]
        self._repeats = encoder.sites if encoder and self.size > 1 else 1
        self._each = self._counts.flags if self._counts else self.size // self._repeats
        self.flags = self._each * self._repeats if self._counts else 0
        if not self._counts:
            self.log_deviations = nn.Parameter(torch.full((self._each,), LOG_DEVIATION))
        self.direct = None
        if self._repeats <= _FEW_SITES:
            self.direct = nn.Linear(latent, self._each * self._repeats)
        if encoder:
            self.own = nn.Linear(encoder.site_width, _SITE_WIDTH)
            self.context = nn.Linear(latent, _SITE_WIDTH, bias=False)
            self.shared = nn.Linear(_SITE_WIDTH, self._each if self._repeats > 1 else 1)

    def forward(
        self, latent: torch.Tensor, sites: torch.Tensor | None, masks: torch.Tensor | None
    ) -> Chances:
        if self._repeats > 1:
            assert sites is not None
            return self._for_each_site(latent, sites, masks)
        assert self.direct is not None
        outputs = self.direct(latent)
        if sites is not None:
            scores = self._at_sites(sites, self.context(latent)[:, None]).flatten(1)
            outputs = outputs + torch.cat([scores, 0 * scores[:, :1]], 1)[:, : self._each]
        return self._chances(outputs, masks)

    def _for_each_site(
        self, latent: torch.Tensor, sites: torch.Tensor, masks: torch.Tensor | None
    ) -> Chances:
        context, busy = self.context(latent), None
        masks = None if masks is None else masks.reshape(-1, self._each)
        if masks is None or self.direct is not None or torch.jit.is_tracing():  # type: ignore[attr-defined, no-untyped-call, unused-ignore]
            outputs = self._at_sites(sites, context[:, None]).flatten(0, 1)
            if self.direct is not None:
                outputs = outputs + self.direct(latent).reshape(-1, self._each)
        else:
            # In most games few cells have anything to do.
            busy = masks.amax(1).nonzero().flatten()
            own = sites.flatten(0, 1).index_select(0, busy)
            outputs = self._at_sites(own, context.index_select(0, busy // self._repeats))
            masks = masks[busy]
        return AtSites(self._chances(outputs, masks), latent.shape[0], self._repeats, busy)

    def _at_sites(self, sites: torch.Tensor, context: torch.Tensor) -> torch.Tensor:
        outputs: torch.Tensor = self.shared((self.own(sites) + context).relu_())
        return outputs

    def _chances(self, outputs: torch.Tensor, masks: torch.Tensor | None) -> Chances:
        if self._counts is None:
            return Normals(outputs, self.log_deviations)
        return Categoricals(self._counts, outputs, None if masks is None else masks.bool())


class Actions:
    """The distribution of whole actions, with the methods that Stable-Baselines3 calls.

    Every option of a OneOf is drawn, but only the chosen one counts in the log probability.
    """

    def __init__(
        self, heads: list[_Head], latent: torch.Tensor, sites: dict[int | None, torch.Tensor]
    ) -> None:
        self._heads, self._latent, self._sites = heads, latent, sites
        self._masks: list[torch.Tensor | None] = [None] * len(heads)

    def apply_masking(self, masks: Any) -> None:
        flags = [head.flags for head in self._heads]
        if not isinstance(masks, torch.Tensor):
            masks = torch.tensor(masks, device=self._latent.device)
        self._masks = list(torch.split(masks.reshape(-1, sum(flags)), flags, 1))

    @functools.cached_property
    def _parts(self) -> list[Any]:
        pairs = zip(self._heads, self._masks, strict=True)
        return [head(self._latent, self._sites.get(head.group), masks) for head, masks in pairs]

    def get_actions(self, deterministic: bool = False) -> torch.Tensor:
        values = [part.mode() if deterministic else part.sample() for part in self._parts]
        mixed = any(each.is_floating_point() for each in values)
        return torch.cat([each.float() if mixed else each for each in values], 1)

    def log_prob(self, actions: torch.Tensor) -> torch.Tensor:
        sizes = [head.size for head in self._heads]
        values = torch.split(actions.reshape(-1, sum(sizes)), sizes, 1)
        terms = [
            part.log_prob(own)
            * math.prod(values[index][:, 0] == option for index, option in head.conditions)
            for head, part, own in zip(self._heads, self._parts, values, strict=True)
        ]
        return torch.stack(terms).sum(0)

    def entropy(self) -> torch.Tensor:
        """An option's chance has no gradient here, or those with many arguments would gain."""

        def chance(index: int, option: int) -> torch.Tensor:
            taken = torch.full((len(self._latent), 1), option, device=self._latent.device)
            log: torch.Tensor = self._parts[index].log_prob(taken)
            return log.detach().exp()

        terms = [
            part.entropy() * math.prod(chance(*each) for each in head.conditions)
            for head, part in zip(self._heads, self._parts, strict=True)
        ]
        return torch.stack(terms).sum(0)


class WithHeads:
    """Replaces the action layer of an actor-critic policy whose extractor is `Features`."""

    def __init__(self, *arguments: Any, heads: list[Head], **keywords: Any) -> None:
        self._plans = heads
        super().__init__(*arguments, **keywords)

    def _build(self: Any, lr_schedule: Any) -> None:
        self._build_mlp_extractor()
        hidden, features = self.mlp_extractor, self.features_extractor
        self.heads = nn.ModuleList(_Head(p, hidden.latent_dim_pi, features) for p in self._plans)
        self.value_net = nn.Linear(hidden.latent_dim_vf, 1)
        self.apply(functools.partial(self.init_weights, gain=math.sqrt(2)))
        self.init_weights(self.value_net, gain=1)
        for name, layer in self.heads.named_modules():
            if name.endswith(("direct", "shared")):
                self.init_weights(layer, gain=0.01)
        self.optimizer = self.optimizer_class(
            self.parameters(), lr=lr_schedule(1), **self.optimizer_kwargs
        )

    def _get_action_dist_from_latent(self: Any, latent_pi: torch.Tensor) -> Any:
        groups = {head.group for head in self.heads} - {None}
        sites = {group: self.features_extractor.encoders[group].take_sites() for group in groups}
        return Actions(list(self.heads), latent_pi, sites)


class Policy(WithHeads, ActorCriticPolicy):
    pass


class MaskablePolicy(WithHeads, MaskableActorCriticPolicy):
    pass


class RecurrentPolicy(WithHeads, RecurrentActorCriticPolicy):
    pass
