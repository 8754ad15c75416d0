#include "imports.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers */

static struct {
    uintptr_t base;
    uintptr_t end;
    const Elf64_Dyn *dynamic;
} library;

/* The version's text is in the library's own memory. */
static int find_library(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    library.base = library.end = object->dlpi_addr;
    for (const Elf64_Phdr *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++) {
        if (part->p_type == PT_LOAD)
            library.end = library.base + part->p_vaddr + part->p_memsz;
        if (part->p_type == PT_DYNAMIC)
            library.dynamic = (const Elf64_Dyn *)(library.base + part->p_vaddr);
    }
    return imports_is_library(via_version());
}

bool imports_is_library(const void *address)
{
    return (uintptr_t)address >= library.base && (uintptr_t)address < library.end;
}

static uintptr_t dynamic_entry(Elf64_Sxword tag)
{
    for (const Elf64_Dyn *entry = library.dynamic; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    }
    return 0;
}

static bool redirect_in(Elf64_Sxword table, Elf64_Sxword size, const char *name,
                        any_function replacement)
{
    const Elf64_Rela *relocations = (const Elf64_Rela *)dynamic_entry(table);
    const Elf64_Sym *symbols = (const Elf64_Sym *)dynamic_entry(DT_SYMTAB);
    const char *names = (const char *)dynamic_entry(DT_STRTAB);
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    bool found = false;

    for (size_t i = 0; relocations && symbols && i < dynamic_entry(size) / sizeof *relocations;
         i++) {
        uintptr_t slot = library.base + relocations[i].r_offset;
        if (strcmp(names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name, name) != 0 ||
            mprotect((void *)(slot / page * page), page, PROT_READ | PROT_WRITE) != 0)
            continue;
        *(any_function *)slot = replacement;
        found = true;
    }
    return found;
}

bool imports_redirect(const char *name, any_function replacement)
{
    if (!dl_iterate_phdr(find_library, NULL))
        return false;
    bool called = redirect_in(DT_JMPREL, DT_PLTRELSZ, name, replacement);
    return redirect_in(DT_RELA, DT_RELASZ, name, replacement) || called;
}

/* NOLINTEND(performance-no-int-to-ptr) */
