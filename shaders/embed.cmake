# Writes the text of INPUT to OUTPUT, as the C string NAME.
file(READ ${INPUT} digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${digits})
file(WRITE ${OUTPUT} "static const char ${NAME}[] = {${bytes}0};\n")
