/* The audit's lines on skill trees. */
#include "tools/audit/audit.h"

enum audit_verdict audit_skill_trees(const struct audit *audit, struct finding *finding) {
    (void)audit;
    return missing(finding, "this server has no skill trees", "use a questd that has skill trees");
}

enum audit_verdict audit_respec(const struct audit *audit, struct finding *finding) {
    (void)audit;
    return missing(finding, "this server cannot take points back", "use a questd that has respec");
}
