cores: all
# A result's path holds the digest of all that went into it, so only its absence matters.
rerun-triggers: mtime
rerun-incomplete: true
# mlfigs takes a lock that dies with its process; Snakemake's would outlive a kill.
nolock: true
# The default solver starts a process for every scheduling decision.
scheduler: greedy
# The default limit, 100/1s, leaves a timer running that delays every exit by a second.
max-jobs-per-timespan: 10000/0s
