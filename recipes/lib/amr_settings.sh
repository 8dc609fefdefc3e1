# shellcheck shell=bash
# The AMR recipes' flags at each scale. docs/reproducing.md gives the reasons.

# These suit a recipe with one pre-trained model. The paper's tables have many, and train each for less.
SMOKE_SHORTENING=1
OPEN_PRETRAINING_UPDATES=3800

amr_settings() {
    TRAINING=(--criterion label_smoothed_cross_entropy --label-smoothing 0.1
        --no-epoch-checkpoints --keep-interval-updates 1 --log-format simple)
    GENERATION=(--beam 5 --max-tokens 1000 --num-workers 0)
    IN_BFLOAT16=(--autocast-bf16)
    COUNTED_IN_GOLD_UPDATES=(--max-update --total-num-update --warmup-updates --save-interval-updates)
    read_gpus
    "${SCALE}_settings"
    add_precision
}

smoke_settings() {
    SUBWORDS=(--vocab-size 600 --whole-roles)
    TRAINING+=(--arch amr_transformer_small --encoder-embed-dim 64 --encoder-ffn-embed-dim 256
        --encoder-layers 2 --decoder-layers 2 --max-tokens 400 --required-batch-size-multiple 1
        --optimizer adam --lr-scheduler inverse_sqrt --warmup-updates 50 --num-workers 0 --cpu
        --validate-interval 1000 --save-interval 1000 --save-interval-updates 200 --log-interval 200)
    PRETRAINING=(--lr 5e-3 --max-update $((600 / SMOKE_SHORTENING))
        --save-interval-updates $((200 / SMOKE_SHORTENING)))
    FINE_TUNING=(--lr 3e-3 --max-update $((400 / SMOKE_SHORTENING)))
    BASELINE=(--lr 5e-3 --max-update $((600 / SMOKE_SHORTENING)))
    FINE_TUNING_TURNS=amr
}

open_settings() {
    SUBWORDS=(--vocab-size 3000 --vocab-sample 25000 --whole-roles)
    TRAINING+=(--arch amr_transformer_small --optimizer amr_muon --weight-decay 0.05 --clip-norm 1
        --required-batch-size-multiple 1 --lr-scheduler polynomial_decay --num-workers 0
        --validate-interval 1000 --save-interval 1000 --log-interval 100)
    PRETRAINING=(--max-tokens 2500 --lr 3e-3 --warmup-updates 100 --dropout 0 --substitute-words 0.15
        --max-update "$OPEN_PRETRAINING_UPDATES" --total-num-update "$OPEN_PRETRAINING_UPDATES"
        --save-interval-updates $((OPEN_PRETRAINING_UPDATES / 8)))
    FINE_TUNING=(--max-tokens 1000 --lr 1e-3 --warmup-updates 50 --dropout 0.1 --substitute-words 0.25
        --max-update 600 --total-num-update 600 --save-interval-updates 300)
    BASELINE=(--max-tokens 1000 --lr 2e-3 --warmup-updates 100 --dropout 0.1 --substitute-words 0.25
        --max-update 1000 --total-num-update 1000 --save-interval-updates 500)
    FINE_TUNING_TURNS=amr,amr,amr
    IN_BFLOAT16+=(--muon-bf16)
}

paper_settings() {
    SUBWORDS=(--vocab-size 20000)
    # 6.99e-4 is the peak of the paper's schedule: 2.0 / sqrt(512 x 16,000).
    TRAINING+=(--arch amr_transformer_base --optimizer adam --adam-betas '(0.9,0.998)' --dropout 0.1
        --max-tokens $((8192 / GPUS)) --distributed-world-size "$GPUS"
        --lr 6.99e-4 --lr-scheduler inverse_sqrt --warmup-updates 16000 --max-update 300000
        --validate-interval 100000 --save-interval 100000 --save-interval-updates 5000)
    # Ten validations outlast the warm-up, during which dev Smatch may fall.
    PRETRAINING=(--max-pairs 3900000) FINE_TUNING=(--patience 10) BASELINE=(--patience 10)
    # MTL keeps the paper's schedule, and validates after as many gold batches as vanilla.
    COUNTED_IN_GOLD_UPDATES=(--save-interval-updates)
    FINE_TUNING_TURNS=amr
}
