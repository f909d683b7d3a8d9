cores: all
# A result's path is the digest of its code, settings and inputs, so those need no watching.
rerun-triggers: mtime
# A result appears in one rename, and is verified before every build.
ignore-incomplete: true
# mlfigs takes a lock that dies with its process; Snakemake's would outlive a kill.
nolock: true
# The default solver starts a process for every scheduling decision.
scheduler: greedy
# All but `source-cache`, which Snakemake would keep under HOME, and HOME may be read-only.
shared-fs-usage:
  - persistence
  - input-output
  - software-deployment
  - software-deployment-cache
  - sources
  - storage-local-copies
