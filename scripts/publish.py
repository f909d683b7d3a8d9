from mlfigs.publishing.publish import publish
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store


def run(plan: Plan, store: Store) -> None:
    print(publish(plan, store))
