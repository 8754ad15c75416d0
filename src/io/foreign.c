#include "io/foreign.h"

#include "io/text/preview.h"

#define UNPACK "unpack it first"
#define AS_CSV "save as CSV"
#define AS_PLY "export it as PLY"
#define AS_LAS "export it as LAS or PLY"
#define AS_XYZ "export it as XYZ or a LAMMPS dump"
#define AS_ARRAY "export it as .npy or CSV"
#define MAGIC(text) text, sizeof(text) - 1

/* The first that fits names the file. */
static const struct {
    const char *start;
    size_t start_size;
    const char *later; /* must also be among the first bytes */
    const char *name;
    const char *advice;
} signatures[] = {
    {MAGIC("PK\x03\x04"), "[Content_Types].xml", "a workbook", AS_CSV},
    {MAGIC("PK\x03\x04"), "xl/", "a workbook", AS_CSV},
    {MAGIC("PK\x03\x04"), "opendocument.spreadsheet", "a workbook", AS_CSV},
    {MAGIC("PK\x03\x04"), "", "a ZIP archive", UNPACK " or, if it is a workbook, " AS_CSV},
    {MAGIC("\xd0\xcf\x11\xe0"), "", "a workbook", AS_CSV},
    {MAGIC("<"), "office:spreadsheet", "a workbook", AS_CSV},
    {MAGIC("ID;P"), "\nC;", "a SYLK workbook", AS_CSV},
    {MAGIC("\x1f\x8b"), "", "gzip inside gzip", UNPACK},
    {MAGIC("BZh"), "1AY&SY", "bzip2", UNPACK},
    {MAGIC("\xfd\x37zXZ"), "", "xz", UNPACK},
    {MAGIC("\x28\xb5\x2f\xfd"), "", "Zstandard", UNPACK},
    {MAGIC("7z\xbc\xaf"), "", "a 7-Zip archive", UNPACK},
    {MAGIC(""), "ustar  ", "a tar archive", UNPACK},
    {MAGIC("\xff\xfe\0\0"), "", "UTF-32", "save it as UTF-8"},
    {MAGIC("\0\0\xfe\xff"), "", "UTF-32", "save it as UTF-8"},
    {MAGIC("%PDF"), "", "a PDF", AS_CSV},
    {MAGIC("{\\rtf"), "", "rich text", "save it as plain text"},
    {MAGIC("version https://git-lfs"), "", "a Git LFS pointer", "fetch it with 'git lfs pull'"},

    {MAGIC("ASTM-E57"), "", "E57", AS_LAS},
    {MAGIC("\0\0\x27\x0a"), "", "a shapefile", AS_CSV},
    {MAGIC("SQLite format"), "", "SQLite or a GeoPackage", AS_CSV},
    {MAGIC("ncols "), "cellsize", "an Esri grid", "export it as XYZ"},
    {MAGIC("NCOLS "), "CELLSIZE", "an Esri grid", "export it as XYZ"},
    {MAGIC("#ROSBAG"), "", "a ROS bag", "export it as PCD"},

    {MAGIC("glTF"), "", "glTF", AS_PLY},
    {MAGIC("solid"), "facet normal", "STL", AS_PLY},
    {MAGIC("# vtk DataFile"), "", "VTK", "save it from ParaView as CSV or PLY"},
    {MAGIC("<"), "<VTKFile", "VTK", "save it from ParaView as CSV or PLY"},
    {MAGIC("$MeshFormat"), "", "Gmsh", AS_PLY},
    {MAGIC("#VRML"), "", "VRML", AS_PLY},
    {MAGIC("#usda"), "", "USD", AS_PLY},
    {MAGIC(""), "$ACADVER", "DXF", AS_PLY},
    {MAGIC(""), "FoamFile", "OpenFOAM", AS_ARRAY},

    {MAGIC(""), "\nATOM      ", "PDB", AS_XYZ},
    {MAGIC(""), "\nHETATM    ", "PDB", AS_XYZ},
    {MAGIC("HEADER    "), "", "PDB", AS_XYZ},
    {MAGIC(""), "\n_atom_site", "CIF", AS_XYZ},
    {MAGIC("data_"), "\n_", "CIF", AS_XYZ},
    {MAGIC(""), "@<TRIPOS>", "MOL2", AS_XYZ},
    {MAGIC(""), "999 V2000", "a MOL or SDF file", AS_XYZ},
    {MAGIC(""), " xlo xhi", "a LAMMPS data file", AS_XYZ},
    {MAGIC(""), "OUTER LOOP:", "a Gaussian cube file", AS_XYZ},
    {MAGIC(""), "\nPRIMCOORD", "XSF", AS_XYZ},
    {MAGIC("Number of particles ="), "", "AtomEye CFG", AS_XYZ},
    {MAGIC("T\0\0\0CORD"), "", "DCD", AS_XYZ},
    {MAGIC("\0\0\x07\xcb"), "", "GROMACS XTC", AS_XYZ},

    {MAGIC("SIMPLE  ="), "", "FITS", AS_ARRAY},
    {MAGIC("\x08\0\0\0HEAD"), "", "Gadget's binary format", "write the snapshot as HDF5"},
    {MAGIC("PAR1\x15"), "", "Parquet", AS_ARRAY},
    {MAGIC("ARROW1"), "", "Arrow or Feather", AS_ARRAY},
    {MAGIC("CDF\x01"), "", "NetCDF", AS_ARRAY},
    {MAGIC("CDF\x02"), "", "NetCDF", AS_ARRAY},
    {MAGIC("MATLAB "), "MAT-file", "a MATLAB file", AS_ARRAY},
    {MAGIC("root\0"), "", "ROOT", AS_ARRAY},
    {MAGIC("\x80\x04\x95"), "", "a Python pickle", AS_ARRAY},
    {MAGIC("%%MatrixMarket"), "", "Matrix Market", AS_ARRAY},

    {MAGIC("<"), "<html", "a web page", "if it was a download, fetch the raw file"},
    {MAGIC("<?xml"), "", "XML", AS_CSV},
    {MAGIC("<"), "xmlns", "XML", AS_CSV},
    {MAGIC("{"), "\":", "JSON", AS_CSV},
    {MAGIC("["), "\":", "JSON", AS_CSV},
    {MAGIC("[["), "", "a nested list, as in JSON", AS_CSV},
    {MAGIC("[\n"), "],", "a nested list, as in JSON", AS_CSV},
    {MAGIC("[\r"), "],", "a nested list, as in JSON", AS_CSV},
};

static bool is_off(const preview *text)
{
    for (size_t line = 0; line < PREVIEW_LINES; line++) {
        cell word = text->lines[line].words[0];
        if (word.length != 0 && word.text[0] != '#')
            return (io_cell_is(word, "OFF") || io_cell_is(word, "COFF") ||
                    io_cell_is(word, "NOFF")) &&
                   text->lines[line].numbers + 1 == text->lines[line].count;
    }
    return false;
}

/* The grid's size, then the scanner's position and axes, then a matrix. */
static bool is_ptx(const preview *text)
{
    static const size_t widths[] = {1, 1, 3, 3, 3, 3, 4};
    for (size_t line = 0; line < VIA_COUNT(widths); line++) {
        if (text->lines[line].count != widths[line] || text->lines[line].numbers != widths[line])
            return false;
    }
    return true;
}

/* A title and a count, then a residue such as "1SOL", an atom's name, its number and position. */
static bool is_gro(const preview *text)
{
    const preview_line *atom = &text->lines[2];
    return io_preview_is_count(&text->lines[1]) && atom->count >= 6 &&
           atom->numbers + 2 == atom->count && strchr("123456789", atom->words[0].text[0]) &&
           io_numeral_marks(atom->words[0]) == 0 && io_numeral_marks(atom->words[1]) == 0;
}

/* A title, a scale, three lattice vectors, the elements and their counts. */
static bool is_poscar(const preview *text)
{
    const preview_line *lines = text->lines;
    return lines[1].count == 1 && lines[1].numbers == 1 && lines[2].numbers == 3 &&
           lines[3].numbers == 3 && lines[4].numbers == 3 && lines[5].count != 0 &&
           lines[5].numbers == 0 && lines[6].numbers == lines[5].count && lines[7].count != 0 &&
           lines[7].numbers == 0;
}

/* These have no signature, but their first lines have a shape. */
static const struct {
    bool (*fits)(const preview *text);
    const char *name;
    const char *advice;
} shapes[] = {
    {is_off, "OFF", AS_PLY},
    {is_ptx, "PTX", "export it as PTS, LAS or PLY"},
    {is_gro, "a GROMACS .gro file", AS_XYZ},
    {is_poscar, "a VASP POSCAR", AS_XYZ},
};

#define REFUSE(source, format)                                                                     \
    SOURCE_FAIL(source, "is %s, which is not supported; %s", (format).name, (format).advice)

via_status io_refuse_foreign(const source *source, bytes start)
{
    start.size = VIA_MIN(start.size, SOURCE_SNIFFED);
    for (size_t i = 0; i < VIA_COUNT(signatures); i++) {
        size_t size = signatures[i].start_size;
        if (start.size >= size && memcmp(start.data, signatures[i].start, size) == 0 &&
            io_bytes_contain(start, signatures[i].later))
            return REFUSE(source, signatures[i]);
    }

    preview text = io_preview(start);
    for (size_t i = 0; i < VIA_COUNT(shapes); i++) {
        if (shapes[i].fits(&text))
            return REFUSE(source, shapes[i]);
    }
    return VIA_OK;
}
