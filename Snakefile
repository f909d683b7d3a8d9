# Each job writes a folder named by the digest of all that it depends on, so a result is
# either current or absent. Only `publish` touches figures/.
# A rule calls the function of its own name in mlfigs/methods/. Its inputs are that function's
# arguments, and come from the plan, so the two cannot disagree.

from mlfigs.workflow.project import Project

project = Project(workflow, config)
PICTURES = [f"public/{{picture}}.{kind}" for kind in ("png", "svg", "gif")]


wildcard_constraints:
    digest="[0-9a-f]+",


onerror:
    project.exit_if_input_was_bad()


# Every build renews `started`, so this always runs. The figures are not its outputs, because
# Snakemake deletes a job's outputs before it runs.
rule publish:
    input:
        results=project.everything,
        started=project.start_of_build,
    output:
        touch(project.store.published),
    log:
        project.publish_log,
    localrule: True
    conda:
        "environment.yml"
    shell:
        project.command("publish")


# Everything but publishing.
rule render:
    input:
        results=project.everything,


# Points, generated or from a table. The rules below share its inputs, command and resources.
rule generate_data:
    input:
        unpack(project.inputs),
    output:
        directory(project.result("generate_data")),
    log:
        project.log("generate_data"),
    priority: 1
    conda:
        "environment.yml"
    threads: project.threads
    resources:
        mem_mb=project.mem_mb,
    shell:
        project.command("{output:q}")


# dataset → run: a method's model at each iteration, ensemble size or sweep value.
use rule generate_data as train with:
    output:
        directory(project.result("train")),
    log:
        project.log("train"),


# The run that mlfigs.Recorder saved.
use rule generate_data as open_recording with:
    output:
        directory(project.result("open_recording")),
    log:
        project.log("open_recording"),


# runs → the loss around their paths.
use rule generate_data as survey_landscape with:
    output:
        directory(project.result("survey_landscape")),
    log:
        project.log("survey_landscape"),


# One test set and many training sets.
use rule generate_data as sample with:
    output:
        directory(project.result("sample")),
    log:
        project.log("sample"),


# samples → each model's predictions, for a stretch of the training sets.
use rule generate_data as fit with:
    output:
        directory(project.result("fit")),
    log:
        project.log("fit"),


# samples and fits → the terms of each model's error.
use rule generate_data as decompose with:
    output:
        directory(project.result("decompose")),
    log:
        project.log("decompose"),


# runs or a decomposition → a figure's stills, in one language and theme.
use rule generate_data as draw_stills with:
    output:
        report(
            directory(project.result("draw_stills")),
            patterns=PICTURES,
            category=project.figure,
        ),
    log:
        project.log("draw_stills"),
    # Short jobs go last, to keep every core busy to the end.
    priority: 0


# runs or a decomposition → its animation.
use rule generate_data as animate with:
    output:
        report(
            directory(project.result("animate")),
            patterns=PICTURES,
            category=project.figure,
        ),
    log:
        project.log("animate"),
