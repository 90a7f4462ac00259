"""A hiring spreadsheet as people keep one: with a title, several statuses, blanks, and words among ages."""

import io

import numpy as np
import pandas as pd

TITLE = "Applicants, 2025 (generated)"


def hiring(size=600, seed=0):
    random = np.random.default_rng(seed)
    gender = random.choice(["Female", "Male"], size)
    is_hired = random.random(size) < np.where(gender == "Female", 0.15, 0.45)
    status = np.where(is_hired, "Hired", "Rejected").astype(object)
    status[random.choice(size, 40, replace=False)] = ["Withdrew"] * 31 + [None] * 9
    age = random.integers(21, 64, size).astype(object)
    age[random.choice(size, 11, replace=False)] = "unknown"
    return pd.DataFrame(
        {
            "Applicant ID": [f"A{number:04}" for number in range(size)],
            "Department": random.choice(["Sales", "Support", "Engineering"], size),
            "Gender": gender,
            "Age": age,
            "Status": status,
        }
    )


def workbook(**sheets):
    """Returns the bytes of a workbook, each of whose sheets has a title above its table."""
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="openpyxl") as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False, startrow=2)
            writer.sheets[name]["A1"] = TITLE
    return content.getvalue()
