"""What the vendor of one order may see of a server that is in several."""

from benchledger.core.connection import Record, Warehouse

_ELSEWHERE = "{rule}: a check that is not part of this order"


def for_order(rows: list[Record], order_name: str | None) -> list[Record]:
    return [row for row in rows if row.get("order_name") in (None, order_name)]


def servers_for_order(
    warehouse: Warehouse, servers: list[Record], order_name: str | None
) -> list[Record]:
    """Rows of `gpu_servers`. Another order's objection still stands, but says nothing of it."""
    key = {"order": order_name}
    query = "select server_name, ordered_gpus from order_servers where order_name = $order"
    ordered_gpus = {row[0]: row[1] for row in warehouse.rows(query, key).values}
    query = "select server_name, rule || ' is ' || waiver from order_checks"
    query += " where waiver is not null and order_name is distinct from $order"
    their_waivers = set(map(tuple, warehouse.rows(query, key).values))
    return [
        server
        | {
            "order_names": [name for name in server["order_names"] if name == order_name],
            "gpus_expected": ordered_gpus.get(server["server_name"]),
            "objections": [_objection(each, order_name) for each in server["objections"]],
            "caveats": [
                each
                for each in server["caveats"]
                if (server["server_name"], each) not in their_waivers
            ],
        }
        for server in servers
    ]


def _objection(objection: Record, order_name: str | None) -> Record:
    if objection["order_name"] in (None, order_name):
        return objection
    return objection | {"reason": _ELSEWHERE.format_map(objection), "order_name": None}
