"""What there is to say about a bias-variance figure."""

from collections.abc import Iterator

from mlfigs.claims import attributed, caveat_sentences, sweep_sentence
from mlfigs.look import Look
from mlfigs.methods.bias_variance.naming import TermFormat, shown_terms, summed_terms, term_word
from mlfigs.narration import Description, Grid, Stored, each, left_out
from mlfigs.settings.sweep import swept_heading
from mlfigs.words import literal, number, sweep_value


def metrics(settings: Stored, found: dict[str, Stored]) -> Stored:
    models, terms = settings["models"], found[""]["terms"]
    numbers: Stored = {"models": dict(zip(models, terms, strict=False))}
    if len(models) > 1:
        numbers["differences"] = {
            name: {other: gap for other, gap in zip(models, gaps, strict=True) if other != name}
            for name, gaps in zip(models, found[""]["differences"], strict=True)
        }
    if settings["sweep"]:
        swept = zip(settings["sweep"]["values"], terms[len(models) :], strict=True)
        numbers["sweep"] = [{"value": value} | entry for value, entry in swept]
    return numbers | {"rows_left_out": found[""]["rows_left_out"]}


def describe(look: Look, settings: Stored, metrics: Stored) -> Description:
    models = [(look.name(name), entry) for name, entry in metrics["models"].items()]
    errors = {name: number(entry["error"]) for name, entry in metrics["models"].items()}
    values = {
        "models": look.say("comma").join(name for name, _ in models),
        "errors": each(look, errors),
    }
    pictures = ["resampling.gif", "decomposition", "terms"]
    tables = [_terms_table(look, look.say("model"), models)]
    if "sweep" in metrics:
        rows, param = metrics["sweep"], settings["sweep"]["param"]
        best = sweep_sentence(look, param, rows, "error", [number(row["error"]) for row in rows])
        values |= {"param": look.parameter(param), "best": best}
        pictures.append("sweep")
        name = settings["sweep"]["model"] or next(iter(metrics["models"]))
        heading = swept_heading(look, settings["sweep"], settings["models"][name])
        swept = [(literal(sweep_value(row["value"])), row) for row in rows]
        tables.append(_terms_table(look, heading, swept))
    has_residual = any(entry["residual"] for _, entry in models)
    first = models[0][1]
    method = {
        "real_data_note": first["noise"] is None,
        "net_variance_note": "net_variance" in first,
        "binned_note": first["noise"] is None and "bias2" in first,
        "band_note": "sweep" in metrics,
    }
    return Description(
        step_text=lambda step: f"{look.say('training_sets')} {step + 1:,}",
        method=[
            *look.say_those(method),
            *_fit_notes(look, settings, metrics),
            *left_out(look, metrics),
        ],
        caption=look.say("caption_bias_variance", **values) + _lead(look, metrics),
        alts={
            picture: look.say(f"alt_{picture.removesuffix('.gif')}", **values)
            for picture in pictures
        },
        tables=tables,
        notes=look.say_those({"residual_note": has_residual}, repeats=settings["data"]["n_repeat"]),
    )


def summary(settings: Stored, metrics: Stored) -> Iterator[str]:
    models, repeats = metrics["models"], settings["data"]["n_repeat"]
    text = TermFormat(list(models.values())).text
    for name, entry in models.items():
        is_real = entry["noise"] is None
        said = {
            term: f"{text(entry[term])} ({Look().say(term_word(term, is_real)).lower()})"
            for term in ["error", *shown_terms(entry), "residual"]
        }
        summed = [said.pop(term) for term in summed_terms(entry)]
        summed += [said["residual"]] if entry["residual"] else []
        beside = f"; {said['variance']}" if "variance" in said else ""
        yield f"{name}: {said['error']} = {' + '.join(summed).replace('+ −', '− ')}{beside}"
    swept = [
        (f"{settings['sweep']['param']} = {sweep_value(entry['value'])}", entry)
        for entry in metrics.get("sweep", [])
    ]
    yield from (f"note: {sentence}" for sentence in _fit_notes(Look(), settings, metrics))
    for name, entry in [*models.items(), *swept]:
        if entry["unconverged"]:
            yield (
                f"note: {entry['unconverged']:,} of {repeats:,} fits of {name} did not converge; "
                "scale the features, or raise max_iter"
            )
        if "one_class" in entry:
            yield (
                f"note: {entry['one_class']:,} of {repeats:,} bootstrap samples drew one class "
                f"only; there {name} predicts that class"
            )


def _fit_notes(look: Look, settings: Stored, metrics: Stored) -> list[str]:
    by_model = {
        name: caveat_sentences(look, "", [(None, entry)])
        for name, entry in metrics["models"].items()
    }
    if sweep := settings["sweep"]:
        fits = [(row["value"], row) for row in metrics["sweep"]]
        by_model[look.say("the_sweep")] = caveat_sentences(look, sweep["param"], fits)
    return attributed(look, by_model)


def _lead(look: Look, metrics: Stored) -> str:
    """A sentence on how far the best model beats the next."""
    if "differences" not in metrics:
        return ""
    models = metrics["models"]
    best, next_best, *_ = sorted(models, key=lambda name: models[name]["error"])
    gap = metrics["differences"][next_best][best]
    entry = {"error": gap["error"], "standard_error": {"error": gap["standard_error"]}}
    phrase = "beats" if gap["error"] > 2 * gap["standard_error"] else "ties"
    text = TermFormat(list(models.values())).with_error(entry, "error")
    return look.say("space") + look.say(
        phrase, best=look.name(best), other=look.name(next_best), gap=text
    )


def _terms_table(look: Look, heading: str, rows: list[tuple[str, Stored]]) -> Grid:
    entries = [entry for _, entry in rows]
    numbers, terms = TermFormat(entries), shown_terms(entries[0])
    if any(abs(entry["residual"]) > 0.02 * entry["error"] for entry in entries):
        terms.append("residual")  # Or a row would visibly fail to add up.
    terms += ["train_error"] if "train_error" in entries[0] else []
    is_real = entries[0]["noise"] is None
    return [
        [heading, *(look.say(term_word(term, is_real)) for term in ["error", *terms])],
        *(
            [name, numbers.with_error(entry, "error"), *(numbers.text(entry[one]) for one in terms)]
            for name, entry in rows
        ),
    ]
