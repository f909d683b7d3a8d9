"""The last step of a build."""

from mlfigs.publishing.install import Outcome, install
from mlfigs.publishing.summary import summary
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store


def publish(plan: Plan, store: Store) -> str:
    """Update figures/, tidy the cache, and say what was done."""
    return conclude(plan, store, install(plan, store))


def conclude(plan: Plan, store: Store, outcome: Outcome) -> str:
    configs = {entry["config"] for entry in outcome.manifest.figures.values()}
    store.keep_only(plan.config_name, plan.jobs, configs)
    return "\n".join(summary(plan, store, outcome))
