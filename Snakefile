# Each job writes a folder named by the digest of all that it depends on, so a result is
# either current or absent. Only `publish` touches figures/.
# A rule calls the function of its own name in its figure's folder in mlfigs/kinds/, and its
# inputs are that function's arguments.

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


# Points, generated or from a table. The rules below share its command and resources.
rule generate_data:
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


# One of our own models, at every iteration.
use rule generate_data as train with:
    input:
        dataset=project.input("dataset"),
    output:
        directory(project.result("train")),
    log:
        project.log("train"),


# What a scikit-learn classifier predicts across the plane, at each step.
use rule generate_data as fit_classifier with:
    input:
        dataset=project.input("dataset"),
    output:
        directory(project.result("fit_classifier")),
    log:
        project.log("fit_classifier"),


# A regressor's curve and errors, at each step.
use rule generate_data as fit_regressor with:
    input:
        dataset=project.input("dataset"),
    output:
        directory(project.result("fit_regressor")),
    log:
        project.log("fit_regressor"),


# Each value of a sweep, judged on folds of the training points.
use rule generate_data as cross_validate with:
    input:
        dataset=project.input("dataset"),
    output:
        directory(project.result("cross_validate")),
    log:
        project.log("cross_validate"),


# The data and the frames that mlfigs.Recorder saved.
use rule generate_data as open_recording with:
    output:
        directory(project.result("open_recording")),
    log:
        project.log("open_recording"),


# The loss around the path of descent.
use rule generate_data as survey_landscape with:
    input:
        dataset=project.input("dataset"),
        trajectories=project.input("trajectories"),
        fits=project.input("fits"),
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


# Each model's predictions, for a stretch of the training sets.
use rule generate_data as fit with:
    input:
        test_set=project.input("test_set"),
        training_sets=project.input("training_sets"),
    output:
        directory(project.result("fit")),
    log:
        project.log("fit"),


# The terms of each model's error.
use rule generate_data as decompose with:
    input:
        test_set=project.input("test_set"),
        training_sets=project.input("training_sets"),
        fits=project.input("fits"),
    output:
        directory(project.result("decompose")),
    log:
        project.log("decompose"),


# A figure's stills, in one language and theme, from whichever of these it has.
use rule generate_data as draw_stills with:
    input:
        datasets=project.input("datasets"),
        trajectories=project.input("trajectories"),
        tracings=project.input("tracings"),
        recordings=project.input("recordings"),
        fits=project.input("fits"),
        validation=project.input("validation"),
        landscape=project.input("landscape"),
        decomposition=project.input("decomposition"),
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


# Likewise, its animation.
use rule generate_data as animate with:
    input:
        datasets=project.input("datasets"),
        trajectories=project.input("trajectories"),
        tracings=project.input("tracings"),
        recordings=project.input("recordings"),
        fits=project.input("fits"),
        validation=project.input("validation"),
        landscape=project.input("landscape"),
        decomposition=project.input("decomposition"),
    output:
        report(
            directory(project.result("animate")),
            patterns=PICTURES,
            category=project.figure,
        ),
    log:
        project.log("animate"),
