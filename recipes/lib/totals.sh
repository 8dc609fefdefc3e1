# shellcheck shell=bash
# How much training the commands of a dry run come to.

declare -A TOTAL=([trainings]=0 [updates]=0 [epochs]=0 [patient]=0)

# add_to_totals COMMAND...  As in fairseq, the last of a repeated flag counts. adapt chooses its updates later.
add_to_totals() {
    [[ $1 == fairseq-train || ${2-} == adapt ]] || return 0
    local updates=0 epochs=0 patient=0
    while shift && (($#)); do
        case $1 in
        --max-update) updates=$2 ;;
        --max-epoch) epochs=$2 ;;
        --patience) patient=1 ;;
        esac
    done
    ((TOTAL[updates] += updates, TOTAL[epochs] += epochs, TOTAL[patient] += patient, ++TOTAL[trainings]))
}

print_totals() {
    local unit line="# Trainings: ${TOTAL[trainings]}"
    ((TOTAL[patient] == 0)) || line+=", of which ${TOTAL[patient]} may stop early"
    for unit in updates epochs; do
        ((TOTAL[$unit] == 0)) || line+=". ${unit^} in all: ${TOTAL[$unit]}"
    done
    line+=.
    while [[ $line =~ (.*[0-9])([0-9]{3}[,.].*) ]]; do line=${BASH_REMATCH[1]},${BASH_REMATCH[2]}; done
    echo "$line" >&2
}
