"""The fast engine runs a fairseq Transformer's weights with CTranslate2."""
