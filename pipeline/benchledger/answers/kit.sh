#!/bin/sh
# Tests one GPU server, and writes HOST-TIME.tar.gz here for `benchledger add`. Run it as root on
# the idle server, with the vendor's tools on the PATH or in this folder.
#
#   sh kit.sh [ADDRESS]    With the address of `benchledger serve` and BENCHLEDGER_UPLOAD_TOKEN, it
#                          also uploads the archive.
#
# These variables change what it does:
host=${BENCHLEDGER_HOST:-$(uname -n)}
address=${1:-${BENCHLEDGER_URL:-}}
load_s=${BENCHLEDGER_LOAD_S:-@LOAD_S@}
long_limit_s=${BENCHLEDGER_LONG_LIMIT_S:-7200}  # for the diagnostic, and beyond a load's length
short_limit_s=${BENCHLEDGER_SHORT_LIMIT_S:-300} # for a listing
@ORDER@
set -u
export LC_ALL=C TZ=UTC CUDA_DEVICE_ORDER=PCI_BUS_ID
unset CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES
PATH=$PATH:$PWD:$PWD/build:/opt/rocm/bin:/usr/sbin:/sbin
case $host in
'' | .* | *[!A-Za-z0-9._-]*)
    echo "Set BENCHLEDGER_HOST to a name of letters, digits, dots, dashes and underscores." >&2
    exit 2
    ;;
esac

now() { date +%Y-%m-%dT%H:%M:%SZ; }
has() { command -v "$1" >/dev/null 2>&1; }
heading() { echo "# benchledger kit on $host at $1"; }

stop() {
    for child in $(ps -A -o pid= -o ppid= | awk -v parent="$1" '$2 == parent { print $1 }'); do
        (stop "$child")
    done
    kill -9 "$1" 2>/dev/null
}

# Waits for the step's status file, since a process that is stuck in the driver cannot be waited for.
await() {
    began=$(date +%s) shown=0
    until [ -s "$work/status" ]; do
        sleep 0.05 2>/dev/null || sleep 1
        [ -s "$work/status" ] && break
        spent=$(($(date +%s) - began))
        [ "$spent" -gt "$1" ] && return 1
        if [ $((spent - shown)) -ge 60 ]; then
            shown=$spent
            echo "    $((spent / 60)) min" >&2
        fi
    done
    return 0
}

# step FILE LIMIT_S COMMAND...
step() {
    file=$1 limit_s=$2 started=$(now) status=127 outcome=absent
    shift 2
    echo "$*" >&2
    if has "$1"; then
        rm -f "$work/status" "$work/output"
        ("$@" >"$work/output" 2>&1 </dev/null; echo $? >"$work/status") 2>/dev/null &
        running=$!
        if await "$limit_s"; then
            status=$(cat "$work/status") outcome=ran
            [ "$status" -gt 128 ] && [ "$status" -lt 160 ] && outcome=killed
            [ "$status" -ne 0 ] && [ ! -s "$work/output" ] && outcome=silent
        else
            kill -STOP "$running" 2>/dev/null
            stop "$running"
            status=124 outcome=hung
        fi
        running=
        if [ -s "$work/output" ]; then
            { heading "$started"; echo "+ $*"; cat "$work/output"; } >"$tree/$file"
        fi
    fi
    [ "$outcome" = ran ] || echo "    $outcome" >&2
    printf '%s\t%s\t%s\t%s\t%s\t%s\n' \
        "$file" "$started" "$(now)" "$status" "$outcome" "$*" >>"$tree/manifest.tsv"
}

# The number of lines that match in what a step wrote.
count() { grep -c "$2" "$tree/$1" 2>/dev/null; }

all_reduce() {
    [ "${1:-0}" -eq 1 ] ||
        step allreduce.log "$long_limit_s" all_reduce_perf -b 128M -e 8G -f 2 -g "${1:-8}"
}

test_nvidia() {
    # gpu_burn looks for its compare kernel in the current folder.
    if burn=$(command -v gpu_burn); then cd "${burn%/*}" || exit 1; fi
    step burn.log $((load_s + long_limit_s)) gpu_burn "$load_s"
    cd "$here" || exit 1
    all_reduce "$(count burn.log '^GPU [0-9]*: .*UUID')"
    step dcgm.log "$long_limit_s" dcgmi diag -r 3 -j
    step inventory.log "$short_limit_s" nvidia-smi -q -x
    step nvlink.log "$short_limit_s" nvidia-smi nvlink -s
    # Cards without NVLink list no links.
    grep -qi 'link' "$work/output" 2>/dev/null || rm -f "$tree/nvlink.log"
}

test_amd() {
    cat >"$work/gst.conf" <<CONF
actions:
- {name: gst-8K-sgemm, device: all, module: gst, parallel: true, count: 1,
   duration: ${load_s}000, ramp_interval: 5000, log_interval: 3000, target_stress: 0,
   copy_matrix: false, ops_type: sgemm, matrix_init: trig,
   matrix_size_a: 8192, matrix_size_b: 8192, matrix_size_c: 8192, lda: 8192, ldb: 8192, ldc: 8192}
CONF
    # Only this listing says which card each of rvs's ids is.
    step rvs.log "$short_limit_s" rvs -g
    [ -f "$tree/rvs.log" ] && mv "$tree/rvs.log" "$work/cards"
    step rvs.log $((load_s + long_limit_s)) rvs -c "$work/gst.conf"
    [ -f "$tree/rvs.log" ] && sed 1d "$work/cards" >>"$tree/rvs.log" 2>/dev/null
    all_reduce "$(count rvs.log ' - GPU\[')"
    step static.log "$short_limit_s" amd-smi static --json
    step metric.log "$short_limit_s" amd-smi metric --json
    step bad-pages.log "$short_limit_s" amd-smi bad-pages --json
}

here=$PWD running=
archive=$here/$host-$(date +%Y%m%dT%H%M%SZ).tar.gz
work=$here/.benchledger-kit.$$
tree=$work/hosts/$host
mkdir -p "$tree" || exit 1
trap 'rm -rf "$work"' EXIT
trap '[ -z "$running" ] || stop "$running"; exit 130' INT TERM HUP
{ heading "$(now)"; printf 'file\tstarted\tended\tstatus\toutcome\tcommand\n'; } >"$tree/manifest.tsv"

if ! has nvidia-smi && { has amd-smi || has rvs; }; then test_amd; else test_nvidia; fi
step ibstat.log "$short_limit_s" ibstat
if dmesg >/dev/null 2>&1 || ! has journalctl; then
    step kernel.log "$short_limit_s" dmesg
else
    step kernel.log "$short_limit_s" journalctl -k -b --no-pager
fi
echo '# end' >>"$tree/manifest.tsv"

if ! (cd "$work" && tar -cf tree.tar hosts && gzip tree.tar && mv tree.tar.gz "$archive"); then
    trap - EXIT
    echo "The archive could not be written. The files are in $work." >&2
    exit 1
fi
echo "$archive"

[ -n "$address" ] || exit 0
if [ -z "${BENCHLEDGER_UPLOAD_TOKEN:-}" ] || ! has curl; then
    echo "It was not uploaded: that takes curl and BENCHLEDGER_UPLOAD_TOKEN." >&2
    exit 1
fi
# The token goes through a pipe, where no other user sees it.
answer=$(printf 'Authorization: Token %s\n' "$BENCHLEDGER_UPLOAD_TOKEN" |
    curl --silent --show-error --max-time 600 --header @- --data-binary "@$archive" \
        --output "$work/receipt" --write-out '%{http_code}' \
        "${address%/}/uploads?name=${archive##*/}")
case $answer in
201 | 409) echo "Uploaded." >&2 ;;
*)
    echo "The upload was answered with $answer: $(cut -c 1-600 "$work/receipt" 2>/dev/null)" >&2
    exit 1
    ;;
esac
