"""Made-up rows and responses of InferenceX, the real ones, and a site that serves either."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from tests.support.homes import as_bytes
from tests.support.needs import shared

MAY, JUNE = "2026-05-05", "2026-06-14"


def real(day):
    return (shared("data/inferencex") / day / "benchmarks.json").read_bytes()


def row(conc=16, *, speed=50.0, output=None, ttft=0.5, gpus=8, prefill_gpus=0, metrics=(), **keys):
    """A point at `speed` tokens/s per user, whose figures agree with each other.

    `output` is its output tokens/s for each GPU; by default, what the load and the speed give.
    With `prefill_gpus` it is disaggregated, and has those beside `gpus`. `keys` and `metrics`
    replace the row's own, such as `hardware`, `model`, `isl`, `osl` or `date`.
    """
    isl, osl = keys.get("isl", 8192) or 1, keys.get("osl", 1024) or 1
    total = gpus + prefill_gpus
    output = output or conc * 0.9 * osl / (ttft + 0.9 * osl / speed) / total
    sides = {"prefill": prefill_gpus or gpus, "decode": gpus}
    return {
        "hardware": "h200",
        "framework": "sglang",
        "model": "dsr1",
        "precision": "fp8",
        "spec_method": "none",
        "disagg": bool(prefill_gpus),
        "is_multinode": bool(prefill_gpus),
        **{f"{side}_tp": count for side, count in sides.items()},
        **{f"{side}_ep": 1 for side in sides},
        **{f"{side}_dp_attention": False for side in sides},
        **{f"{side}_num_workers": int(bool(prefill_gpus)) for side in sides},
        **{f"num_{side}_gpu": count for side, count in sides.items()},
        "isl": isl,
        "osl": osl,
        "conc": conc,
        "image": "example/server:1.0",
        "metrics": {
            "tput_per_gpu": output * (isl + osl) / osl,
            "output_tput_per_gpu": output * total / gpus,
            "median_ttft": ttft,
            "p99_ttft": 2 * ttft,
            "median_tpot": 1 / speed,
            "p99_tpot": 1.25 / speed,
            "median_itl": 10 / speed,
            "mean_e2el": conc * 0.9 * osl / total / output,
            **dict(metrics),
        },
        "date": "2026-06-01",
        "run_url": "https://example.com/runs/1",
        **keys,
    }


def curve(points, **keys):
    """One setup's rows, from pairs of tokens/s per user and output tokens/s for each GPU."""
    return [
        row(4 << place, speed=speed, output=output, **keys)
        for place, (speed, output) in enumerate(sorted(points, reverse=True))
    ]


def agentic(conc=16, **keys):
    return row(conc, isl=None, osl=None, benchmark_type="agentic_traces", **keys)


def every_column():
    metrics = {"p90_itl": 0.1, "p90_full_response_itl": 0.02}
    return [row(), row(prefill_gpus=4), agentic(offload_mode="on", metrics=metrics)]


class InferenceX(ThreadingHTTPServer):
    """Answers with `responses[name]`: rows, bytes, or an HTTP status. Any other name gets 400."""

    def __init__(self, responses=()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.responses, self.asked, self.compresses = dict(responses), [], True
        self.url = f"http://127.0.0.1:{self.server_port}"

    def settings(self, *models):
        """For `Site.configure`."""
        section = {"url": self.url, "models": list(models or self.responses)}
        return {"inferencex": section, "fetch": {"retries": 0}}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        address = urlsplit(self.path)
        [name] = parse_qs(address.query)["model"]
        answer = self.server.responses.get(name, 400)
        answer = answer if address.path == "/api/v1/benchmarks" else 404
        status, body = (answer, {"error": "no"}) if isinstance(answer, int) else (200, answer)
        body = as_bytes(body)
        self.send_response(status)
        if self.server.compresses:
            body = gzip.compress(body)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
