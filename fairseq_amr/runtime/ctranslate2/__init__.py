"""The fast engine, which runs a fairseq Transformer's weights with CTranslate2."""
