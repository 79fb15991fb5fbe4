"""Real networks, small enough to train in seconds."""

BY_HEART = {
    "steps": 300,
    "learning_rate": 5e-3,
    "embeddings": "trained",
    "dropout": 0,
    "precision": "fp32",
    "validations": 2,
    "min_tokens": 0,
    "max_tokens": 60,
}
SPECIAL = {
    "bos_token": "<s>",
    "pad_token": "<pad>",
    "eos_token": "</s>",
    "unk_token": "<unk>",
    "mask_token": "<mask>",
}


def build(folder, texts):
    import torch
    import transformers

    torch.manual_seed(0)
    torch.set_num_threads(1)
    tokenizer = _tokenizer(texts)
    ids = {"vocab_size": len(tokenizer), "pad_token_id": 1, "eos_token_id": 2}
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    sides = {f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()}
    like_bart = {"d_model": 48, "max_position_embeddings": 256, "init_std": 0.1, **sides, **ids}
    t5 = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
    bert = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    networks = {
        "bart": ("BartForConditionalGeneration", like_bart),
        # CTranslate2 has no converter for this one.
        "mvp": ("MvpForConditionalGeneration", like_bart),
        "t5": ("T5ForConditionalGeneration", {"decoder_start_token_id": 1, **t5, **ids}),
        "bert": ("BertModel", {"num_attention_heads": 2, **bert, **ids}),
    }
    for name, (architecture, settings) in networks.items():
        kind = getattr(transformers, architecture)
        kind(kind.config_class(**settings)).save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)


def _tokenizer(texts):
    from tokenizers import ByteLevelBPETokenizer, processors
    from transformers import PreTrainedTokenizerFast

    learner = ByteLevelBPETokenizer(add_prefix_space=True)
    learner.train_from_iterator(
        texts, 1200, min_frequency=1, special_tokens=list(SPECIAL.values()), show_progress=False
    )
    learner.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    return PreTrainedTokenizerFast(tokenizer_object=learner._tokenizer, **SPECIAL)
