"""What to call a curve that someone logged under a keyword, such as `val_loss` or `lr`."""

from mlfigs.look import Look
from mlfigs.words import literal, split_of

# The phrase for each usual quantity
_QUANTITIES = {
    "loss": "loss",
    "error": "error",
    "mse": "mean_squared_error",
    "mean_squared_error": "mean_squared_error",
    "acc": "accuracy",
    "accuracy": "accuracy",
    "lr": "learning_rate",
    "learning_rate": "learning_rate",
}


def is_quoted(key: str) -> bool:
    """False for a score that we measure ourselves, on the very model that is drawn."""
    split, quantity = split_of(key)
    return split == "validation" or _QUANTITIES.get(quantity) != "accuracy"


def curve_name(look: Look, key: str, mean_of: int = 1) -> str:
    """A keyword in words, with the number of values in its running mean."""
    split, quantity = split_of(key)
    if key in look.names:
        name = look.names[key]
    elif quantity in _QUANTITIES:
        name = look.say(_QUANTITIES[quantity])
        name = look.say("of_split", split=look.say(split), name=name.lower()) if split else name
    else:
        name = literal(key.replace("_", " "))
        name = name[0].upper() + name[1:] if len(key) > 3 else name
    return look.say("mean_of", name=name, count=mean_of) if mean_of > 1 else name
