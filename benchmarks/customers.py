"""Makes up an export of customers, with the right value for each of its untidy cells.

`python -m benchmarks.customers` writes examples/data/customers.csv.
"""

import csv
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import NamedTuple
from unicodedata import normalize

EXAMPLE = Path(__file__).parents[1] / "examples" / "data" / "customers.csv"
GIVEN_NAMES = """Maren Tobias Priya Hamid Greta Sam Noor Ingrid Mateo Chiara Kwame Zoé Li Omar Hana
Felix Amara Jonas Lucía Dmitri Aiko Rafael Nadia Owen Farah Emil Tessa Idris Wanda Caleb Yara
Henrik Bianca Ravi Selma Andrés Imani Piotr Leona Tariq""".split()  # noqa: SIM905
SURNAMES = """Lindqvist Achterberg Quintero Wen Okafor Lefèvre Raman Karimi Müller Doyle Hassan
Solberg Ruiz Bellini Mensah Novak Tanaka Whitlock Oyelaran Petrov Castellano Brandt Nguyen Haddad
Kowalski Ferreira Ashworth Iyer Dunmore Vasquez Eriksen Thornton O'Neill McAllister
Baker-Reyes""".split()  # noqa: SIM905
DOMAINS = ("example.com", "example.org", "example.net", "nordfrakt.example", "forno.example")
AREA_CODES = (206, 212, 303, 312, 404, 415, 503, 512, 617, 702, 808, 919)
PHONE_STYLES = ("({}) {}-{}", "{}-{}-{}", "{}.{}.{}", "+1 {} {} {}", "{}{}{}")
DATE_STYLES = ("{0:%m/%d/%Y}", "{0.day} {0:%b %Y}", "{0:%B} {0.day}, {0.year}")
AMOUNT_STYLES = ("${:,.2f}", "{:.2f} USD", "${:,.0f}")
NOTES = ("Invoices by post, please", "Prefers Spanish", 'Said "call after 5"', "Two accounts")
FILLED_IN = 3
"""The rows whose `Sort name` the example has."""


class Customer(NamedTuple):
    cells: dict[str, str]
    clean: dict[str, str]
    """For each untidy column, what it should become."""


def customers(count: int = 300, seed: int = 0) -> Iterator[Customer]:
    random = Random(seed)
    for row in range(count):
        given = " ".join(random.sample(GIVEN_NAMES, 2 if random.random() < 0.12 else 1))
        surname = random.choice(SURNAMES)
        login = normalize("NFD", f"{given[0]}.{surname}".lower().replace("'", ""))
        phone = random.choice(AREA_CODES), 555, f"01{random.randrange(100):02}"  # kept for fiction
        day = date(2019, 1, 1) + timedelta(random.randrange(2500))
        amount_style = random.choices(AMOUNT_STYLES, (6, 2, 1))[0]
        amount = round(random.lognormvariate(6, 1.3), 0 if ".0f" in amount_style else 2)
        clean = {
            "Name": f"{surname}, {given}",
            "Phone": "{}-{}-{}".format(*phone),
            "Signed up": day.isoformat(),
            "Balance": f"{amount:.2f}",
        }
        cells = {
            "Customer ID": f"{417 + 3 * row + random.randrange(3):05}",
            "Name": f"{given} {surname}",
            "Email": f"{login.encode('ascii', 'ignore').decode()}@{random.choice(DOMAINS)}",
            "Phone": random.choices(PHONE_STYLES, (8, 4, 3, 2, 1))[0].format(*phone),
            "Signed up": random.choices(DATE_STYLES, (5, 3, 2))[0].format(day),
            "Balance": amount_style.format(amount),
            "Notes": random.choice(NOTES) if random.random() < 0.1 else "",
            "Sort name": clean["Name"] if row < FILLED_IN else "",
        }
        yield Customer(cells, clean)


def write_export(path: Path, count: int = 300, seed: int = 0) -> None:
    rows = [customer.cells for customer in customers(count, seed)]
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    write_export(EXAMPLE)
