#!/bin/sh
usage() {
    cat <<USAGE
Tests one GPU server, and writes HOST-TIME.tar.gz here for \`benchledger add\`. Run it as root on the
idle server: sudo sh kit.sh [OPTIONS] [ADDRESS]

  --check             Only check that the tests can run, which takes seconds.
  --keep-going        Go on even if the load test or the all-reduce cannot run.
  --tools DIR         Look here too for programs and libraries. It can be repeated.
  --host NAME         The server's name ($host).
  --load-s N          How long the load lasts ($load_s).
  --long-limit-s N    When a test counts as hung, on top of the load's length ($long_limit_s).
  --short-limit-s N   When a listing counts as hung ($short_limit_s).
  --root DIR          Where /sys, /proc, /etc and /opt are, if not in /.
  --url ADDRESS       Upload the archive to \`benchledger serve\` there.
  --token-file FILE   It holds the upload token. Otherwise BENCHLEDGER_UPLOAD_TOKEN does.
  --verdict           Fail unless a verdict comes, as a health check must.

\`serve --publish\` answers with the verdict. The exit status is then 0 only if it is accepted.
USAGE
}
set -u
host=${BENCHLEDGER_HOST:-$(uname -n)}
load_s=${BENCHLEDGER_LOAD_S:-@LOAD_S@}
long_limit_s=${BENCHLEDGER_LONG_LIMIT_S:-7200}
short_limit_s=${BENCHLEDGER_SHORT_LIMIT_S:-300}
address=${BENCHLEDGER_URL:-}
token=${BENCHLEDGER_UPLOAD_TOKEN:-}
here=$PWD root='' folders='' only_checks='' keeps_going='' needs_verdict='' running='' problems=''
unavailable='@UNAVAILABLE@'

say() { printf '%s\n' "$*" >&2; }
refuse() { say "$*" && exit 2; }
now() { date +%Y-%m-%dT%H:%M:%SZ; }
has() { command -v "$1" >/dev/null 2>&1; }
first_line() { sed 1q "$1" 2>/dev/null; }
absolute() { (CDPATH='' cd "$1" 2>/dev/null && pwd); }

while [ $# -gt 0 ]; do
    option=$1
    shift
    case $option in
    -h | --help) usage && exit 0 ;;
    --check) only_checks=yes && continue ;;
    --keep-going) keeps_going=yes && continue ;;
    --verdict) needs_verdict=yes && continue ;;
    --*=*) value=${option#*=} option=${option%%=*} ;;
    -*) value=${1:-} && shift $(($# > 0)) ;;
    *) value=$option option=--url ;;
    esac
    case $option in
    --tools) folders=$folders:$(absolute "$value") || refuse "$value is no folder." ;;
    --root) root=$(absolute "$value") || refuse "$value is no folder." ;;
    --host) host=$value ;;
    --load-s) load_s=$value ;;
    --long-limit-s) long_limit_s=$value ;;
    --short-limit-s) short_limit_s=$value ;;
    --url) address=$value ;;
    --token-file) token=$(first_line "$value") || refuse "$value cannot be read." ;;
    *) refuse "There is no option $option. See --help." ;;
    esac
    [ -n "$value" ] || refuse "$option needs a value."
done
case $host in
'' | .* | *[!A-Za-z0-9._-]*) refuse "Give --host a name of letters, digits and . - _ alone." ;;
esac
for value in "$load_s" "$long_limit_s" "$short_limit_s"; do
    case $value in 0* | *[!0-9]*) refuse "$value is no whole number of seconds." ;; esac
done
if [ -n "$needs_verdict" ]; then
    [ -z "$only_checks" ] || refuse "--check tests nothing, so it gives no --verdict."
    if [ -z "$address" ] || [ -z "$token" ] || ! has curl; then
        refuse "--verdict takes --url, --token-file and curl."
    fi
elif [ -n "$address" ] && { [ -z "$token" ] || ! has curl; }; then
    say "The archive will not be uploaded: that takes curl and --token-file."
fi
@ORDER@
export LC_ALL=C TZ=UTC CUDA_DEVICE_ORDER=PCI_BUS_ID
export HSA_NO_SCRATCH_RECLAIM=1 # RCCL demands it with some firmware
unset CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES BENCHLEDGER_UPLOAD_TOKEN

# --- Running a command

stop() {
    for child in $(ps -A -o pid= -o ppid= | awk -v parent="$1" '$2 == parent { print $1 }'); do
        (stop "$child")
    done
    kill -9 "$1" 2>/dev/null
}

# Waits for the status file, since a process that is stuck in the driver cannot be waited for.
await() {
    began=$(date +%s) shown=0
    until [ -s "$work/status" ]; do
        sleep 0.02 2>/dev/null || sleep 1
        [ -s "$work/status" ] && break
        spent=$(($(date +%s) - began))
        [ "$spent" -gt "$1" ] && return 1
        if [ $((spent - shown)) -ge 60 ]; then
            shown=$spent
            say "    $((spent / 60)) min"
        fi
    done
    return 0
}

# A long output holds results, whatever else it says.
is_short() { awk '{ bytes += length($0) + 1 } END { exit bytes > 1000 }' "$output"; }

# attempt LIMIT_S COMMAND... sets $status and $outcome, and writes $output.
attempt() {
    limit_s=$1 status=127 outcome=absent
    shift
    rm -f "$work/status" "$output"
    : >"$output"
    has "$1" || return 0
    ("$@" >"$output" 2>&1 </dev/null; echo $? >"$work/status") 2>/dev/null &
    running=$!
    if await "$limit_s"; then
        read -r status <"$work/status"
        outcome=ran
        if [ "$status" -eq 0 ]; then
            [ -s "$output" ] || outcome=empty
        elif [ ! -s "$output" ]; then
            outcome=silent
        elif [ "$status" -gt 128 ] && [ "$status" -lt 160 ]; then
            outcome=killed
        elif is_short && grep -Eq "$unavailable" "$output"; then
            outcome=unavailable
        fi
    else
        kill -STOP "$running" 2>/dev/null
        stop "$running"
        status=124 outcome=hung
    fi
    running=
}

words() {
    { grep -Ei "$unavailable|error|couldn" "$output" || grep . "$output"; } | sed 4q | cut -c 1-200
}
count() { grep -Ec "$1" "$output"; }
heading() { echo "# benchledger kit on $host at $1, machine ${machine:--}, boot ${boot:--}"; }
checksum() { (sha256sum <"$1" || shasum -a 256 <"$1" || echo -) 2>/dev/null | cut -d ' ' -f 1; }

# step FILE LIMIT_S COMMAND... also puts the output into FILE, and a row into the manifest.
step() {
    file=$1 limit_s=$2 started=$(now) sum=-
    shift 2
    if [ "$1" = read_ports ]; then say "The RDMA ports' counters"; else say "$*"; fi
    if [ -s "$work/broken.$1" ]; then
        cat "$work/broken.$1" >"$output"
        status=126 outcome=unavailable
    else
        attempt "$limit_s" "$@"
    fi
    # Cards without NVLink list no links.
    [ "$file$outcome" = nvlink.logran ] && ! grep -qi link "$output" && outcome=empty
    if [ -s "$output" ] && [ "$outcome" != empty ]; then
        {
            heading "$started"
            echo "+ $*"
            if [ "$outcome" = unavailable ]; then
                echo "# unavailable" && words
            else
                cat "$work/before.$file" "$output" 2>/dev/null
            fi
        } >"$tree/$file"
        sum=$(checksum "$tree/$file")
    fi
    case $outcome in
    ran) ;;
    absent) say "    left out: it is not installed" ;;
    empty) say "    it listed nothing" ;;
    *) say "    $outcome" ;;
    esac
    printf '%s\t%s\t%s\t%s\t%s\t%s\t%s\n' \
        "$file" "$started" "$(now)" "$status" "$outcome" "$*" "$sum" >>"$manifest"
}

# A step that loads the GPUs. The kernel's clock drifts from any other, so what marks the step's
# start in the kernel's log is the stamp of the last message before it.
test_step() {
    attempt "$short_limit_s" dmesg
    stamp_s=$(sed -n 's/^[^[]*\[ *\([0-9]*\.[0-9]*\)\].*/\1/p' "$output" | sed -n '$p')
    echo "# after ${stamp_s:-0} s: $3" >>"$work/before.kernel.log"
    step "$@"
}

# --- Finding the tools

# sudo drops the user's PATH and LD_LIBRARY_PATH, so look where builds and packages put things.
list_folders() {
    user_home=$(awk -F : -v user="${SUDO_USER:-}" '$1 == user { print $6 }' /etc/passwd)
    bases=$folders:$here:$(absolute "${0%/*}"):$user_home:${HOME:-}
    bases=$bases:$root/workspace:$root/opt:$root/usr/local
    printf %s "$bases" | awk -v RS=: NF | while read -r base; do
        for folder in "$base" "$base/bin" "$base/lib" "$base"/gpu[-_]burn* "$base/build" \
            "$base"/[nr]ccl-tests*/build "$base"/[nr]ccl/build/lib; do
            [ -d "$folder" ] && echo "$folder"
        done
    done
    for base in "$root"/opt/rocm "$root"/opt/rocm/extras-* "$root"/opt/rocm/core-* \
        "$root"/opt/rocm-* "$root"/usr/local/cuda "$root"/opt/hpcx*/ompi "$root"/usr/mpi/gcc/* \
        "$root"/opt/amazon/openmpi "$root"/usr/lib64/openmpi; do
        for folder in "$base/bin" "$base/lib" "$base/lib64"; do
            [ -d "$folder" ] && echo "$folder"
        done
    done
}

# folder_with FILE
folder_with() {
    while read -r folder; do
        [ -e "$folder/$1" ] && echo "$folder" && return 0
    done <"$work/folders"
    return 1
}

# As `attempt`. A folder joins LD_LIBRARY_PATH only for a library that the system lacks.
probe() {
    for _ in 1 2 3 4 5 6; do
        attempt "$@"
        library=$(sed -n 's/.*loading shared libraries: \([^:]*\): cannot open.*/\1/p' "$output")
        [ -n "$library" ] && folder=$(folder_with "$library") || return 0
        export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$folder"
    done
}

problem() { problems=yes && say "$*"; }

# require WHAT HOW_TO_GET_IT LIMIT_S COMMAND... Any other failure is evidence, for the test.
require() {
    what=$1 advice=$2
    shift 2
    probe "$@"
    shift
    case $outcome$status in
    absent*) problem "$what cannot run: $1 was not found. $advice" ;;
    unavailable* | *126 | *127) broken "$1" ;;
    esac
}

broken() {
    words >"$work/broken.$1"
    [ -z "$library" ] || advice="Install $library, or name its folder with --tools."
    problem "$what cannot run. $1 says: $(words)"
    say "    $advice"
}

check_nvidia() {
    has dcgmi || say "dcgmi was not found, so DCGM's diagnostic is left out. It is optional."
    burn=gpu_burn
    has gpu_burn || { has gpu-burn && burn=gpu-burn; }
    require "The load test" "To get it: git clone https://github.com/wilicc/gpu-burn, then make." \
        "$start_s" "$burn" -h
    has "$burn" && [ ! -s "$work/broken.$burn" ] || return 0
    # It opens its compare kernel in the current folder, which is not that of a link or a copy.
    program=$(command -v "$burn")
    program=$(readlink -f "$program" 2>/dev/null || echo "$program")
    { absolute "${program%/*}" && cat "$work/folders"; } >"$work/more"
    mv "$work/more" "$work/folders"
    burn_folder=$(folder_with compare.fatbin || folder_with compare.ptx) && return 0
    probe "$start_s" "$burn" -stts 1 1 # a package may know where its own is
    advice="Its compare.fatbin was not found. Name the folder where it was built with --tools."
    [ "$status" -ne 123 ] || broken "$burn"
}

check_amd() {
    require "The load test" "To get it, install the package rocm-validation-suite." \
        "$short_limit_s" rvs -g
    { echo "+ rvs -g" && cat "$output"; } >"$work/cards" # only this says which card an id is
    [ "$gpus" -gt 0 ] || gpus=$(count ' - GPU\[')
}

check() {
    vendor=nvidia module=nvidia library_name=nccl maker=NVIDIA burn_folder=''
    start_s=$((short_limit_s < 20 ? short_limit_s : 20)) # a test that lives so long has started
    probe "$short_limit_s" nvidia-smi -L
    gpus=$(count '^GPU [0-9]') listing=$(words)
    grep -q '^ *MIG ' "$output" && problem "MIG is on. Turn it off with: nvidia-smi -mig 0"
    if [ "$gpus" -eq 0 ] && { has amd-smi || has rvs; }; then
        vendor=amd module=amdgpu library_name=rccl maker=ROCm
        probe "$short_limit_s" amd-smi list
        gpus=$(count '^GPU: *[0-9]') listing=$(words)
    fi
    "check_$vendor"
    if [ "$gpus" -eq 0 ]; then
        problem "No GPU was found: ${listing:-neither nvidia-smi nor amd-smi lists one}."
        say "    Install or load the driver. With --keep-going, the kernel's log is collected."
    elif [ "$gpus" -gt 1 ]; then
        require "The all-reduce" \
            "To get it: git clone https://github.com/$maker/$library_name-tests, then make." \
            "$start_s" all_reduce_perf -b 8 -e 8 -g 1
    fi
    dmesg >/dev/null 2>&1 || say "The kernel's log may not be read. Run this as root if you can."
}

# --- What the machine says of itself

describe_machine() {
    echo "# kernel $(uname -r)"
    driver=$(first_line "$root/sys/module/$module/version")
    [ -z "$driver" ] || echo "# driver $driver"
    if [ -e "$root/.dockerenv" ] || [ -e "$root/run/.containerenv" ] ||
        [ -n "${container:-}${KUBERNETES_SERVICE_HOST:-}${SLURM_JOB_ID:-}" ]; then
        echo "# container"
    fi
    for device in "$root"/sys/bus/pci/devices/*; do
        if [ ! -r "$device/class" ] || [ -e "$device/physfn" ]; then continue; fi
        read -r class <"$device/class" && read -r maker <"$device/vendor"
        case $maker$class in
        0x10de0x03* | 0x10020x03* | 0x10020x12*)
            echo "# pci ${device##*/} $class $(first_line "$device/device")"
            ;;
        esac
    done
}

read_ports() {
    cat "$work/ports" 2>/dev/null
    cd "$root/sys/class/infiniband" 2>/dev/null || return 0
    for name in state phys_state rate link_layer counters/link_downed counters/symbol_error \
        counters/link_error_recovery counters/local_link_integrity_errors \
        counters/port_rcv_errors counters/excessive_buffer_overrun_errors; do
        grep '' /dev/null ./*/ports/*/"$name" 2>/dev/null
    done | sed "s|^\./|$1 |"
}

# --- The tests

all_reduce() {
    [ "$gpus" -le 1 ] ||
        test_step allreduce.log "$long_limit_s" all_reduce_perf -b 128M -e 8G -f 2 -g "$gpus"
}

test_nvidia() {
    cd "${burn_folder:-$here}" || exit 1
    test_step burn.log $((load_s + long_limit_s)) "$burn" "$load_s"
    cd "$here" || exit 1
    all_reduce
    test_step dcgm.log "$long_limit_s" dcgmi diag -r 3 -j
    step inventory.log "$short_limit_s" nvidia-smi -q -x
    step nvlink.log "$short_limit_s" nvidia-smi nvlink -s
}

test_amd() {
    # Checking results lightens the load, so it has a short action of its own.
    gst="device: all, module: gst, parallel: true, count: 1, ramp_interval: 5000,
   log_interval: 3000, target_stress: 0, copy_matrix: false, ops_type: sgemm, matrix_init: trig"
    cat >"$work/gst.conf" <<CONF
actions:
- {name: gst-8K-sgemm, duration: ${load_s}000, $gst,
   matrix_size_a: 8192, matrix_size_b: 8192, matrix_size_c: 8192, lda: 8192, ldb: 8192, ldc: 8192}
- {name: gst-selfcheck-sgemm, duration: 30000, self_check: true, $gst,
   matrix_size_a: 3072, matrix_size_b: 3072, matrix_size_c: 3072, lda: 3072, ldb: 3072, ldc: 3072}
CONF
    mv "$work/cards" "$work/before.rvs.log"
    cd "$work" || exit 1
    test_step rvs.log $((load_s + long_limit_s)) rvs -c gst.conf
    cd "$here" || exit 1
    all_reduce
    for listing in static metric bad-pages; do
        step "$listing.log" "$short_limit_s" amd-smi "$listing" --json
    done
}

work=$here/.benchledger-kit.$$
tree=$work/hosts/$host
output=$work/output manifest=$tree/manifest.tsv
archive=$here/$host-$(date +%Y%m%dT%H%M%SZ).tar.gz
mkdir -p "$tree" || exit 1
trap 'rm -rf "$work"' EXIT
trap '[ -z "$running" ] || stop "$running"; exit 130' INT TERM HUP

list_folders >"$work/folders"
PATH=$PATH:/usr/sbin:/sbin$(awk '{ printf ":%s", $0 }' "$work/folders")
check
if [ -n "$problems" ] && { [ -n "$only_checks" ] || [ -z "$keeps_going" ]; }; then
    say "Nothing was tested. Name a tool's folder with --tools, or run the rest with --keep-going."
    exit 1
fi
if [ -n "$only_checks" ]; then
    if [ "$gpus" -eq 1 ]; then say "Ready to test 1 GPU."; else say "Ready to test $gpus GPUs."; fi
    exit 0
fi

# The firmware's id outlasts a new installation, but only root may read it.
machine=$({ cat "$root/sys/class/dmi/id/product_uuid" || cut -c 1-16 "$root/etc/machine-id"; } \
    2>/dev/null | grep -E '^[0-9A-Fa-f-]{16,36}$')
boot=$(first_line "$root/proc/sys/kernel/random/boot_id")
{
    heading "$(now)"
    printf 'file\tstarted\tended\tstatus\toutcome\tcommand\tsha256\n'
} >"$manifest"
attempt "$short_limit_s" read_ports before
mv "$output" "$work/ports"

"test_$vendor"
step ibstat.log "$short_limit_s" ibstat
step ports.log "$short_limit_s" read_ports after
if dmesg -x -k >/dev/null 2>&1; then
    step kernel.log "$short_limit_s" dmesg -x -k
elif dmesg >/dev/null 2>&1 || ! has journalctl; then
    step kernel.log "$short_limit_s" dmesg
else
    step kernel.log "$short_limit_s" journalctl -k -b --no-pager
fi
describe_machine >>"$manifest"
sum=$(checksum "$manifest")
echo "# end $sum" >>"$manifest"

if ! (cd "$work" && tar -cf tree.tar hosts && gzip tree.tar && mv tree.tar.gz "$archive"); then
    trap - EXIT
    say "The archive could not be written. The files are in $work."
    exit 1
fi
echo "$archive"

[ -n "$address" ] || exit 0
[ -n "$token" ] && has curl || exit 1
# The token goes through a pipe, where no other user sees it.
answer=$(printf 'Authorization: Token %s\n' "$token" |
    curl --silent --show-error --max-time 600 --header @- --data-binary "@$archive" \
        --output "$work/receipt" --write-out '%{http_code}' \
        "${address%/}/uploads?wait=true&name=${archive##*/}")
answered() { grep -q "$1" "$work/receipt" 2>/dev/null; }
case $answer in
201 | 409) say "Uploaded." ;;
*)
    # 501 is how a server without --publish says that it has stored the archive.
    if [ "$answer" = 501 ] && answered '"accepted":false}$'; then
        say "Uploaded."
    else
        say "The upload was answered with $answer: $(cut -c 1-600 "$work/receipt" 2>/dev/null)"
        answer=failed
    fi
    ;;
esac
if answered '"servers":\['; then
    sed 's/.*"servers":\[//; s/"//g' "$work/receipt" | awk -v RS='}' '
        sub(/^,?[{]host:/, "") {
            sub(/,status:/, " is "); sub(/,reasons:\[\]/, ""); sub(/,reasons:\[/, ": ")
            sub(/\]$/, ""); gsub(/,/, ", "); print $0 "."
        }' >&2
    [ "$answer" != failed ] && answered '"accepted":true}$' && exit 0
    exit 1
fi
[ "$answer" != failed ] || exit 1
if [ -n "$needs_verdict" ]; then
    say "No verdict came: that takes \`benchledger serve --publish\`."
    exit 1
fi
