# shellcheck shell=sh disable=SC3013
# Leads a detector's process group, and kills the detector when its own input closes, which happens however the worker
# ends. Its standard output is never written to, and keeps the scratch folder from being removed before then.
# Arguments: the scratch folder and the working folder. Standard error is the pipe that the detector prints to.
trap '' HUP INT TERM PIPE
read -r _

# A child that has left the group, as under `timeout` or `setsid`, still prints to the pipe or works in the folder.
for process in /proc/[0-9]*; do
    [ "$process" = "/proc/$$" ] && continue
    if [ "$process/fd/2" -ef "/proc/$$/fd/2" ] ||
        { [ "$process/cwd" -ef "$2" ] && grep -qsF "PLAGBENCH_SCRATCH=$1" "$process/environ"; }; then
        kill -s KILL "${process#/proc/}" 2>&-
    fi
done

kill -s KILL 0
