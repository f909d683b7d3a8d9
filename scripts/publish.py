from mlfigs.publishing.install import install
from mlfigs.publishing.summary import summary
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store


def run(plan: Plan, store: Store) -> None:
    outcome = install(plan, store)
    store.keep_only(plan.jobs)
    print("\n".join(summary(plan, store, outcome)))
