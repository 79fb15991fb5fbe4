import pytest

import keyspan

TEXT = "The pump is loud. A leak was found in the hydraulic system of the excavator."


@pytest.fixture(scope="module")
def model(corpus):
    return keyspan.train([document.text for document in corpus("acm/valid")], "autokeygen")


def test_absent_phrases_come_from_the_bank_and_use_only_the_words_of_the_text(model):
    text = "We study a network of machines. Each neural unit does its own learning."
    absent = {keyphrase.phrase.lower() for keyphrase in model.extract(text, 0, 10)}
    assert "machine learning" in absent
    assert absent & {"neural network", "neural networks"}
    assert "deep learning" not in absent


def test_present_phrases_are_noun_phrases(model):
    found = [keyphrase.phrase for keyphrase in model.extract(TEXT, absent=0)]
    assert "hydraulic system" in found
    assert "found" not in found


def test_encoder_decoder_is_refused(networks):
    with pytest.raises(keyspan.ModelError, match="needs a sentence encoder"):
        keyspan.train([TEXT], "autokeygen", base=networks["bart"])
