"""The `publish` rule, which ends every build."""

from mlfigs.publishing.install import PublishResult, install
from mlfigs.publishing.summary import summary
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store


def publish(plan: Plan, store: Store) -> str:
    """Update figures/, tidy the cache, and say what was done."""
    outcome = install(plan, store)
    tidy(plan, store, outcome)
    return "\n".join(summary(plan, store, outcome))


def tidy(plan: Plan, store: Store, outcome: PublishResult) -> None:
    configs = {entry["config"] for entry in outcome.manifest.figures.values()}
    store.keep_only(plan.config_name, plan.jobs, configs)
