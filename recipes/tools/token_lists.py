"""Write the tokens of each distinct sentence as a line of JSON: token_lists.py FILE SOURCE..."""

import json
import sys

from fairseq_amr.corpora.sources import open_source
from fairseq_amr.files import open_output

sentences = (example.target.words for source in sys.argv[2:] for example in open_source(source))
with open_output(sys.argv[1]) as output:
    output.writelines(dict.fromkeys(json.dumps(list(words)) + "\n" for words in sentences))
