"""The parts of a report in Markdown."""


def first_screen(page):
    return list(filter(None, page.split("\n## ")[0].splitlines()))


def summary(page):
    return [line[2:] for line in first_screen(page) if line.startswith("- ")]


def section(page, title):
    return page.split(f"\n## {title}\n")[1].split("\n## ")[0]


def rows(page, title):
    lines = [
        line[2:-2].split(" | ") for line in section(page, title).splitlines() if line[:1] == "|"
    ]
    return [dict(zip(lines[0], line, strict=False)) for line in lines[2:]]
