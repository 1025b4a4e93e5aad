"""openai-whisper, stock faster-whisper or plain transformers, answering JSON lines with their text and seconds."""

import json
import re
import sys
import time

THREADS = 2
# transformers' names for Whisper's weights, and OpenAI's own.
RENAMED = {
    r"^model\.": "", "layers": "blocks", "fc1": "mlp.0", "fc2": "mlp.2", "final_layer_norm": "mlp_ln",
    "self_attn_layer_norm": "attn_ln", "encoder_attn_layer_norm": "cross_attn_ln", "self_attn": "attn",
    "encoder_attn": "cross_attn", "q_proj": "query", "k_proj": "key", "v_proj": "value", "out_proj": "out",
    "embed_positions.weight": "positional_embedding", "embed_tokens": "token_embedding",
    r"encoder\.layer_norm": "encoder.ln_post", r"decoder\.layer_norm": "decoder.ln",
}  # fmt: skip


def openai_whisper(name):
    import torch
    import whisper
    from faster_whisper import decode_audio
    from transformers import WhisperForConditionalGeneration

    torch.set_num_threads(THREADS)
    source = WhisperForConditionalGeneration.from_pretrained(name)
    sizes = source.config
    encoder = (sizes.max_source_positions, sizes.d_model, sizes.encoder_attention_heads, sizes.encoder_layers)
    decoder = (sizes.max_target_positions, sizes.d_model, sizes.decoder_attention_heads, sizes.decoder_layers)
    model = whisper.Whisper(whisper.ModelDimensions(sizes.num_mel_bins, *encoder, sizes.vocab_size, *decoder))
    weights = {}
    for key, value in source.model.state_dict().items():
        for theirs, ours in RENAMED.items():
            key = re.sub(theirs, ours, key)
        weights[key] = value
    model.load_state_dict(weights)
    return lambda voice: model.transcribe(decode_audio(voice), fp16=False)["text"]


def faster_whisper(folder):
    from faster_whisper import WhisperModel

    model = WhisperModel(folder, device="cpu", compute_type="int8", cpu_threads=THREADS)
    return lambda voice: "".join(segment.text for segment in model.transcribe(voice, beam_size=1)[0])


def blip(name):
    import torch
    from PIL import Image
    from transformers import BlipForQuestionAnswering, BlipProcessor

    torch.set_num_threads(THREADS)
    processor, model = BlipProcessor.from_pretrained(name), BlipForQuestionAnswering.from_pretrained(name)

    def answer(image, text):
        inputs = processor(Image.open(image).convert("RGB"), text, return_tensors="pt")
        return processor.decode(model.generate(**inputs, max_new_tokens=8)[0], skip_special_tokens=True)

    return answer


if __name__ == "__main__":
    run = {peer.__name__: peer for peer in (openai_whisper, faster_whisper, blip)}[sys.argv[1]](sys.argv[2])
    for line in sys.stdin:
        started = time.perf_counter()
        print(json.dumps({"text": run(**json.loads(line)), "seconds": time.perf_counter() - started}), flush=True)
