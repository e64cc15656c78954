"""The default learner, which thinks in incidents of any length. Data passes through it in order:

1. `features.candidates` finds the stretches that could be incidents. `profiles` describes them,
   and `covariance` says how alike two are.
2. `training` runs a round: `examples` reads the answers, `edges` and `correction` learn from them,
   and `self_training` from the model's own incidents. `model` is all that was learned.
3. `decoding` chooses whole incidents from overlapping candidates, `painting` scores each point,
   and `questions` picks what to ask.

`tuning` holds the numbers that were chosen on labelled data.
"""
