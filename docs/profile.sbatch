#!/bin/bash
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
# Profiles a program on every rank, and indexes the traces: sbatch profile.sbatch ./app ARGS...

traces=$PWD/traces-$SLURM_JOB_ID
PATH=$HOME/tracelane/bin:$PATH

# Each rank writes rankN/HOST/PID_*.csv. A fixed -o would have the ranks overwrite each other.
srun rocprofv3 --runtime-trace --output-format csv -d "$traces/rank%rank%" -- "$@"
status=$?

# Each task reads its share, also after a crash. The last line makes up for any task that failed, and aligns the hosts.
srun tracelane index "$traces"
tracelane index "$traces" --shard 0/1
exit $status
