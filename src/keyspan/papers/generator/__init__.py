"""The generator of Wu et al.: an encoder-decoder that writes present and absent keyphrases."""
