#include "tools/option.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>

bool option_number(const char *tool, const char *option, uint64_t least, uint64_t most,
                   uint64_t *number, Diag *diag)
{
    char *end = NULL;
    errno = 0;
    *number = strtoumax(optarg, &end, 10);
    return (optarg[0] >= '0' && optarg[0] <= '9' && !*end && !errno && *number >= least &&
            *number <= most) ||
           diag_about(diag, tool, "%s expects a number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                      option, least, most, optarg);
}

bool option_refuse(const char *tool, int key, char *const *argv, Diag *diag)
{
    const char letter[] = {'-', (char)optopt, '\0'}, *word = argv[optind - 1];
    if (key == ':')
        return diag_about(diag, tool, "%s needs a value", word);
    return diag_about(diag, tool, "unknown option '%s'; see --help",
                      optopt && strncmp(word, "--", 2) != 0 ? letter : word);
}
