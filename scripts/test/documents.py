#!/usr/bin/env python3
"""Has LibreOffice write one essay in each format, in three languages, and checks that a search finds the same in all.

Usage: documents.py PLAGBENCH
It needs `soffice`, Poppler's `pdftotext`, `qpdf`, and a font with Arabic, such as DejaVu Sans.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

FORMATS = ["docx", "odt", "html", "pdf"]
# How many characters the reused text of two formats may differ by.
TOLERANCE = 6

# The writer's own opening, the copied passage, and the writer's own ending.
ESSAYS = {
    "english": (
        (
            "My grandmother kept bees behind the bakery, and I first learned patience while holding her smoker. "
            "This essay asks why small towns abandoned their ferries, a question nobody at home could answer."
        ),
        (
            "The flat-bottomed ferry crossed the estuary eleven times a day, carrying fifty passengers, their bicycles "
            "and an official who collected the fares in a leather satchel. When the floods of the following winter "
            "shifted the sandbanks, the owners found it difficult to afford a new landing stage, and the council "
            "finally voted for a bridge of riveted iron, which still stands a mile further upstream."
        ),
        "I would rather have waited for a boat. Speed is overrated, as anyone knows who has tasted honey in August.",
    ),
    "russian": (
        (
            "Моя бабушка держала пчёл за пекарней, и терпению я научился, помогая ей с дымарём. "
            "В этом сочинении я хочу понять, почему маленькие города отказались от переправ."
        ),
        (
            "Плоскодонный паром пересекал устье одиннадцать раз в день и перевозил пятьдесят пассажиров, их велосипеды "
            "и служащего, который собирал плату в кожаную сумку. Когда зимнее наводнение передвинуло отмели, владельцы "
            "не смогли оплатить новую пристань, и городской совет наконец проголосовал за мост из клёпаного железа, "
            "который до сих пор стоит верстой выше по течению."
        ),
        "А я бы лучше подождал лодку. Скорость переоценивают, и это знает каждый, кто пробовал мёд в августе.",
    ),
    "arabic": (
        (
            "كانت جدتي تربي النحل خلف المخبز، ومنها تعلمت الصبر حين كنت أحمل لها المدخنة. "
            "أحاول في هذا المقال أن أفهم لماذا تخلت البلدات الصغيرة عن قواربها القديمة."
        ),
        (
            "كانت العبارة تقطع مصب النهر إحدى عشرة مرة في اليوم، وتحمل خمسين راكبا مع دراجاتهم وموظفا يجمع الأجرة في "
            "حقيبة من الجلد. ولما غيرت فيضانات الشتاء الأخير مواضع الرمال، لم يستطع الملاك أن يدفعوا تكاليف الإصلاح "
            "ولا ثمن رصيف جديد، فصوت المجلس بالإجماع على بناء جسر من الحديد لا يزال قائما إلى الآن على بعد ميل من "
            "الميناء الأول في اتجاه أعلى النهر."
        ),
        "أما أنا فأفضل انتظار القارب. السرعة مبالغ فيها، ويعرف ذلك كل من ذاق العسل في شهر أغسطس.",
    ),
}

TEMPLATE = """<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0"
 xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"
 office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text">
<office:automatic-styles><style:style style:name="P" style:family="paragraph">
<style:paragraph-properties style:writing-mode="{direction}" fo:text-align="{side}"/></style:style>
</office:automatic-styles><office:body><office:text>{paragraphs}</office:text></office:body></office:document>
"""


def convert(work: Path, extension: str, originals: list[str]) -> None:
    office = ["soffice", f"-env:UserInstallation={(work / 'profile').as_uri()}", "--headless"]
    arguments = ["--convert-to", extension, "--outdir", "essays", *originals]
    subprocess.run([*office, *arguments], cwd=work, check=True, capture_output=True)


def write_essays(work: Path) -> None:
    for language, paragraphs in ESSAYS.items():
        direction, side = ("rl-tb", "end") if language == "arabic" else ("lr-tb", "start")
        body = "".join(f'<text:p text:style-name="P">{paragraph}</text:p>' for paragraph in paragraphs)
        (work / f"{language}.fodt").write_text(TEMPLATE.format(direction=direction, side=side, paragraphs=body))
        (work / "essays" / f"{language}.txt").write_text("\n".join(paragraphs) + "\n")
        (work / "sources" / f"{language}.txt").write_text(paragraphs[1])
    for extension in FORMATS:
        convert(work, extension, [f"{language}.fodt" for language in ESSAYS])


def main() -> None:
    plagbench = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        (work / "essays").mkdir()
        (work / "sources").mkdir()
        write_essays(work)

        def call(*arguments: str) -> subprocess.CompletedProcess[str]:
            return subprocess.run([plagbench, *arguments], cwd=work, capture_output=True, text=True, check=False)

        findings = json.loads(call("search", "essays", "sources", "--format", "json").stdout)
        reused = {document["name"]: document["reused_chars"] for document in findings["documents"]}
        for language, paragraphs in ESSAYS.items():
            counts = {extension: reused.get(f"{language}.{extension}", 0) for extension in ["txt", *FORMATS]}
            print(language, counts)
            assert all(abs(count - len(paragraphs[1])) <= TOLERANCE for count in counts.values())
            aligned = call("align", f"essays/{language}.pdf", f"sources/{language}.txt", "--format", "csv").stdout
            words = paragraphs[1].split()
            assert sum(word in aligned for word in words) >= 0.9 * len(words), aligned

        essays = work / "essays"
        subprocess.run(
            ["qpdf", "--encrypt", "a", "b", "256", "--", "english.pdf", "locked.pdf"], cwd=essays, check=True
        )
        (essays / "cut.pdf").write_bytes((essays / "english.pdf").read_bytes()[:2000])
        (work / "scan.fodt").write_text(TEMPLATE.format(direction="lr-tb", side="start", paragraphs="<text:p/>"))
        convert(work, "pdf", ["scan.fodt"])
        refusal = call("search", "essays", "sources")
        assert refusal.returncode == 1
        for message in ["locked.pdf: is locked", "cut.pdf: is damaged", "scan.pdf: holds no text", "--skip-unreadable"]:
            assert message in refusal.stderr, refusal.stderr
        print("a locked file, a damaged one and one without text are named together")


if __name__ == "__main__":
    main()
