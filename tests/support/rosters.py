"""A roster in each format, with what it says: `login:line`, `=ID` for a pin, `*` for emeritus, `?line` for no login."""

import io
import zipfile

import xlsxwriter


def parts_of(book):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in parts.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED, 1)
    return content.getvalue()


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(number, 0, row)
            if name == "Hidden":
                sheet.hide()
    return content.getvalue()


FILES = {
    "CODEOWNERS": (
        "# Tell @eve first\n*.py @ada @Guild/Core  # not @eve\n"
        "/a\\ b/ @bob ops@example.org\n/free/\n/x cy\n@types/ @ada\n",
        "ada:2 bob:3 @guild/core:2 ?5",
    ),
    "OWNERS": (
        "options:\n  no_parent_owners: true\nfilters:\n  '.*':\n    approvers: [ada, 007]\n    labels: [docs]\n"
        "    required_reviewers:\n    - guild/core\nreviewers:\nemeritus_approvers:\n- bob\n- ada\n",
        "ada:5 007:5 bob*:11 @guild/core:8",
    ),
    "org.yaml": (
        "name: Guild\nmembers_can_fork: true\nadmins: &boss\n- ada\nteams:\n  web:\n    maintainers: *boss\n"
        "    members:\n    - 'null'\n    - null\n    - TBD\n    repos: {site: admin}\n",
        "ada:4 null:9 ?10 ?11",
    ),
    "voters.yml": ("eligible_voters:\n- ada\nineligible_voters:\n- eve\n---\nleads: bob\n", "ada:2 bob:6"),
    "sigs.yaml": (
        "github: https://github.com/guild/site\nchairs:\n- name: Ada\n  handle: slacky\n  github: ada\n  github_id: 7\n"
        "  aliases: [Countess]\n  slack: {username: x}\n- name: Bob\n- {github_id: 9}\n- {login: cy, emeritus: true}\n",
        "ada=7:5 github:id:9:10 cy*:11 ?9",
    ),
    "merged.yaml": ("a: &a {leads: [ada]}\nalumni: {<<: *a, members: [bob]}\n", "ada:1 bob*:2"),
    "team.toml": (
        'about = """\n"eve" # \'\n"""\n[people] # "eve"\nleads = ["ada"]\nmembers = [\n  "ada",\n  \'bob\',\n'
        '  { github = "cy", roles = ["x"] },\n]\nalumni = ["di"]\n'
        'included-teams = ["web"]\n[github]\norgs = ["guild"]\n',
        "ada:5 bob:8 cy:9 di*:11",
    ),
    "person.toml": ('since = 2020-01-02T03:04:05Z\ngithub = "ada"\ngithub-id = 1_007\n', "ada=1007:2"),
    "toml/MAINTAINERS": (
        '# Who runs this\n[Org."Core maintainers"]\npeople = ["countess"]\n[Org.Alumni]\npeople = ["bob"]\n'
        '[people.countess]\nGitHub = "ada"\n[people.bob]\nGitHub = "bob "\n[people.cy]\nGitHub = "cy"\n',
        "ada:7 bob*:9 cy:11",
    ),
    "members.json": (
        '[\n\t{"login": "ada", "id": 1, "bio": "\\ud83d\\ude00 \\" # \'"},\n\t{"name": "Bob",\n\t "login": null},\n'
        '\t{"login":12345,"github_id":9}\n]',
        "ada:2 12345=9:5 ?4",
    ),
    "list.json": ('["ada",\n "bob"]', "ada:1 bob:2"),
    "text/MAINTAINERS": (
        "Ask in chat, or open an issue.\n\n# Like so: Name <address> (@eve)\nAda L <ada@example.org> (@ada) pkg:*\n"
        "Bob, Acme (github: @bob, slack: @bobby)\nCy <cy@example.org>\n\nEmeritus\n--------\nDi https://github.com/di\n",
        "ada:4 bob:5 di*:10 ?6",
    ),
    "tables.md": (
        "# People\n\n| Name | GitHub | Company |\n|---|:-:|---|\n| Ada | [Ada L](https://github.com/ada) | GitHub |\n"
        "| Bob | `bob` | [Acme](https://github.com/acme) |\n| Cy | [@cy](https://github.com/eve) |\n| Di | TBD |\n\n"
        "## Former maintainers\n\n### Web\n\nWho | Company\n--- | ---\n@ed<br>@flo | @acme\n\n"
        "## Releases\n\n| Version | Date |\n|-|-|\n| one | May |\n\n| Cut | off |\n",
        "ada:5 bob:6 ed*:16 flo*:16 ?7 ?8 ?24",
    ),
    "lists.md": (
        "- [Rules](https://github.com/guild/site/blob/main/RULES.md)\n\nThanks, @eve.\n\n# Maintainers and alumni\n\n"
        "- [Ada](https://github.com/ada), [Acme](https://github.com/acme)\n  - Areas: `@eve`\n"
        "- docs: [Bob](https://github.com/bob),\n  [Cy](https://github.com/cy)\n- Di <di@example.org>\n"
        "<!-- - @eve -->\n\n**Emeritus**\n\n* Ed (ed@example.org / @ed)\n\n```\n- @eve\n```\n",
        "ada:7 bob:9 cy:10 ed*:16 ?11",
    ),
    "lines.md": ("# Team\n\nAda (@ada)\n[Bob](https://github.com/bob)\n\n- Cy <cy@example.org>\n", "ada:3 bob:4 ?6"),
    "unmarked.md": (
        "# Maintainers\n\n- ada\n- Bob Example\n- See the rules\n\n# Areas\n\n- docs\n\n# Alumni\n\n- @cy\n\n"
        '<table><tr><td><a href="https://github.com/di">Di</a></td></tr></table>\n',
        "cy*:13 ?3 ?4 ?15",
    ),
    "rules.toml": ('leads = ["ada"]\n[rules.maintainers]\ntext = "Be kind"\n[members]\nbob = "admin"\n', "ada:1 ?5"),
    "pasted.txt": ("| login | team |\n| ----- | ---- |\n| ada | core |\n", "ada:3"),
    "records.txt": (
        "Maintainers:\n\n  Ada L\n    Email: ada@example.org\n    GitHub username: @ada\n    Slack ID: @countess\n\n"
        "  Bob M\n    Email: bob@example.org\n",
        "ada:5 ?9",
    ),
    "form/MAINTAINERS": ("Our maintainers:\n\nName, <Email>, @GitHubHandle\nAda, <ada@example.org>, @ada\n", "ada:4"),
    "team.csv": ('Our team\n\nName;GitHub;github_id\n"Ada; L";ada;7\nBob;TBD;\n# Cy;cy;9\n', "ada=7:4 ?5"),
    "list.txt": ("# Ours\nada\n@none  # the account\n\n# Emeritus\nbob\n", "ada:2 none:3 bob*:6"),
}
