"""Training the default method. The parts that it trains are in `keyspan.pipeline`."""
