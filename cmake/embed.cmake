# Writes the bytes of INPUT, and a zero, to OUTPUT as the C array NAME of TYPE.
file(READ ${INPUT} digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${digits})
file(WRITE ${OUTPUT} "static const ${TYPE} ${NAME}[] = {${bytes}0};\n")
