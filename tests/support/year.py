"""A seeded fleet in service: monthly tests of eight-GPU servers, with noise and a few faults."""

import random
from datetime import datetime, timedelta

from tests.support.captures import H100, collective_log, gpu_uuid, prefixed, smi_capture

GPUS = 8


def host_name(number):
    return f"gpu{number:04}"


def _burn(host, start, rates, temperatures, faulty):
    lines = ["Burning for 600 seconds."]
    lines += [f"GPU {gpu}: {H100} (UUID: {gpu_uuid(host, gpu)})" for gpu in range(GPUS)]
    lines += [
        f"Initialized device {gpu} with 81007 MB of memory, using FLOATS" for gpu in range(GPUS)
    ]
    errors = " - ".join("12  (WARNING!)" if gpu == faulty else "0" for gpu in range(GPUS))
    temps = " - ".join(f"{each} C" for each in temperatures)
    for minute in range(1, 11):
        work = " - ".join(f"{minute * rate // 18} ({rate} Gflop/s)" for rate in rates)
        lines.append(f"{10 * minute:.1f}%  proc'd: {work}   errors: {errors}   temps: {temps} ")
        lines += [f"\tSummary at:   {start + timedelta(minutes=minute):%a %b %d %T UTC %Y}", ""]
    lines += ["done", "", f"Tested {GPUS} GPUs:"]
    lines += [f"\tGPU {gpu}: {'FAULTY' if gpu == faulty else 'OK'}" for gpu in range(GPUS)]
    return "\n".join(lines) + "\n"


def monthly_logs(number, month):
    """One server's three logs, by file name. Month 1 is January 2025, and 13 the next January.

    In a month, about one server in a hundred computes wrongly, has a slow GPU, slow links, or
    memory errors."""
    host, chance = host_name(number), random.Random(f"{number} {month}")
    start = datetime(2025 + (month - 1) // 12, (month - 1) % 12 + 1, 1 + number % 28, 3)
    start += timedelta(seconds=number)
    fault, gpu = chance.randrange(400), chance.randrange(GPUS)
    own_rates = random.Random(number).choices(range(50_500, 51_500), k=GPUS)
    rates = [round(rate * chance.gauss(1, 0.003)) for rate in own_rates]
    rates[gpu] = round(rates[gpu] * (0.8 if fault == 1 else 1))
    temperatures = [chance.randint(63, 69) for _ in range(GPUS)]
    busbw = round(chance.gauss(300 if fault == 2 else 472, 2), 2)
    changes = {gpu: {"volatile/dram_uncorrectable": "2"}} if fault == 3 else None
    return {
        f"burn-{month}.log": _burn(host, start, rates, temperatures, gpu if fault == 0 else None),
        f"all-reduce-{month}.log": prefixed(
            collective_log(host, busbw=busbw), f"{start + timedelta(minutes=15):%FT%T}.000Z "
        ),
        f"smi-{month}.xml": smi_capture(host, gpus=GPUS, changes=changes).replace(
            "Wed Mar  4 09:00:00 2026", (start + timedelta(minutes=20)).ctime()
        ),
    }


def write_year(folder, servers, months):
    """Three logs for each server and month, in `hosts/NAME/`, as the inbox takes them."""
    for number in range(servers):
        own = folder / "hosts" / host_name(number)
        own.mkdir(parents=True, exist_ok=True)
        for month in range(1, months + 1):
            for name, text in monthly_logs(number, month).items():
                (own / name).write_text(text)
