/* Lets an operator's commands find the service that was installed with this program. */
#pragma once

/* The path of the service's config file, to free. NULL if this program is not an installed one, if
 * there is no such file, or if the current folder has a world of its own. */
char *installed_config_file(void);
