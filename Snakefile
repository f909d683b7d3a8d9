# Each job writes a folder named by the digest of all that it depends on, so a result is
# either current or absent. Only `publish` touches figures/.
# Every rule runs the file of its own name in scripts/.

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
        project.everything,
        project.store.started,
    output:
        touch(project.store.published),
    log:
        project.publish_log,
    localrule: True
    conda:
        "environment.yml"
    shell:
        project.runner + " {log:q} {threads}"


# Everything but publishing.
rule render:
    input:
        project.everything,


rule generate_data:
    input:
        project.inputs,
    output:
        directory(project.result("generate_data")),
    log:
        project.log("generate_data"),
    conda:
        "environment.yml"
    threads: project.threads
    resources:
        mem_mb=project.mem_mb,
    shell:
        project.runner + " {log:q} {threads} {output:q}"


use rule generate_data as train with:
    output:
        directory(project.result("train")),
    log:
        project.log("train"),


use rule generate_data as survey_landscape with:
    output:
        directory(project.result("survey_landscape")),
    log:
        project.log("survey_landscape"),


use rule generate_data as draw_stills with:
    output:
        report(
            directory(project.result("draw_stills")),
            patterns=PICTURES,
            category=project.figure,
        ),
    log:
        project.log("draw_stills"),


use rule generate_data as animate with:
    output:
        report(
            directory(project.result("animate")),
            patterns=PICTURES,
            category=project.figure,
        ),
    log:
        project.log("animate"),


use rule generate_data as sample with:
    output:
        directory(project.result("sample")),
    log:
        project.log("sample"),


use rule generate_data as fit with:
    output:
        directory(project.result("fit")),
    log:
        project.log("fit"),


use rule generate_data as decompose with:
    output:
        directory(project.result("decompose")),
    log:
        project.log("decompose"),


use rule generate_data as draw_decomposition with:
    output:
        report(
            directory(project.result("draw_decomposition")),
            patterns=PICTURES,
            category=project.figure,
        ),
    log:
        project.log("draw_decomposition"),


use rule generate_data as animate_resampling with:
    output:
        report(
            directory(project.result("animate_resampling")),
            patterns=PICTURES,
            category=project.figure,
        ),
    log:
        project.log("animate_resampling"),
