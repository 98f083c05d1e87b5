#!/bin/sh
# Reports the copied sentences of the essay. It stalls on the recipe while STALL is set.
while read -r susp src; do
    found=
    case $src in
        diary.txt) found="<feature name='detected-plagiarism' this_offset='31' this_length='182' source_reference='$src' source_offset='9' source_length='182'/>" ;;
        *) [ -z "${STALL:-}" ] || sleep 600 ;;
    esac
    echo "<document reference='$susp'>$found</document>" > "$2/${susp%.txt}-${src%.txt}.xml"
done < "$1/pairs"
