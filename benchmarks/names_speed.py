"""Words a CPU second and peak memory of `annotate`, beside spaCy's name recogniser; and time on bad input.

python -m benchmarks.names_speed DATA_FOLDER SPACY_PYTHON
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

_SPACY = """
import json, sys, time, spacy
nlp = spacy.load("en_core_web_sm", enable=["ner"])
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")][:60]
began = time.process_time()
for document in nlp.pipe(texts, batch_size=16):
    document.ents
print(sum(len(text.split()) for text in texts) / (time.process_time() - began))
"""
_ONE_THREAD = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def annotate(path: Path, texts: list[str]) -> tuple[float, float]:
    """CPU seconds, from start-up to the last line written, and peak megabytes."""
    path.write_text("".join(json.dumps({"id": str(n), "text": text}) + "\n" for n, text in enumerate(texts)))
    command = [sys.executable, "-m", "rr_plugins", "annotate", str(path)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=_ONE_THREAD)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("annotate failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("spacy_python")
    arguments = parser.parse_args()
    with gzip.open(arguments.data / "news" / "allsides" / "2016.jsonl.gz", "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in islice(lines, 2000)]
    words = sum(len(text.split()) for text in texts)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "articles.jsonl"
        seconds, megabytes = annotate(path, texts)
        peer = float(subprocess.check_output([arguments.spacy_python, "-c", _SPACY, path], env=_ONE_THREAD))
        print(f"annotate: {words:,} words, {words / seconds:,.0f} a CPU second, {megabytes:.0f} MB")
        print(f"spaCy: {peer:,.0f} a CPU second; ratio {words / seconds / peer:.1f}")
        article = "\n\n".join(texts)
        awkward = {
            "one word": "Paris",
            "a token of 100,000 characters": "a" * 100_000,
            "an article of 1 million characters": article[:1_000_000],
            "an article of 5 million characters": article[:5_000_000],
        }
        for name, text in awkward.items():
            print("{}: {:.1f} s, {:.0f} MB".format(name, *annotate(path, [text])))


if __name__ == "__main__":
    main()
