"""Fine-tuning an encoder, and blending it with the trees."""
