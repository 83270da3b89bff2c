#!/bin/sh
# Runs a command beside a Slurm of one node. It needs root, and Debian's packages, which it installs.
# Slurm gets a network with only loopback, no sight of the machine's processes and control groups, and ends with the command.
set -eu

if [ "${1:-}" != --inside ]; then
  if ! { command -v slurmctld && command -v munged && command -v ip; } > /dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends slurm-wlm munge iproute2 > /dev/null
  fi
  exec unshare --net --uts --pid --fork --mount-proc --kill-child "$0" --inside "$@"
fi
shift

ip link set lo up
# Without a second address, name lookups take the machine for one that has no IPv4.
ip address add 127.0.0.2/8 dev lo
hostname localhost
mount -t tmpfs none /sys/fs/cgroup
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
mungekey --create --keyfile "$work/key"
munged --force --key-file "$work/key" --socket "$work/munge" --pid-file "$work/munge.pid" --log-file "$work/munge.log" --seed-file "$work/seed"

export SLURM_CONF="$work/slurm.conf"
cat > "$SLURM_CONF" << END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
MailProg=/bin/true
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8
PartitionName=test Nodes=ALL Default=YES
END
echo CgroupPlugin=cgroup/v1 > "$work/cgroup.conf"
slurmctld
slurmd

tries=0
until [ "$(sinfo --noheader --format=%T)" = idle ]; do
  tries=$((tries + 1))
  if [ $tries = 30 ]; then
    tail "$work"/*.log >&2
    exit 1
  fi
  sleep 1
done
"$@"
