#include "exec/ci_properties.h"

#include "base/memory.h"
#include "model/properties.h"

#include <stdlib.h>

/* GitHub, GitLab, Azure, CircleCI, Buildkite, Travis, Bitbucket, AppVeyor and Jenkins, whose names are the plainest and
 * so come last. A pull request's own branch comes before the ref that was checked out. */
static const char *const commit[] = {
    "GITHUB_SHA",    "CI_COMMIT_SHA",    "BUILD_SOURCEVERSION",  "CIRCLE_SHA1", "BUILDKITE_COMMIT",
    "TRAVIS_COMMIT", "BITBUCKET_COMMIT", "APPVEYOR_REPO_COMMIT", "GIT_COMMIT",  NULL};
static const char *const branch[] = {"GITHUB_HEAD_REF",
                                     "GITHUB_REF_NAME",
                                     "CI_COMMIT_REF_NAME",
                                     "SYSTEM_PULLREQUEST_SOURCEBRANCH",
                                     "BUILD_SOURCEBRANCH",
                                     "CIRCLE_BRANCH",
                                     "BUILDKITE_BRANCH",
                                     "TRAVIS_PULL_REQUEST_BRANCH",
                                     "TRAVIS_BRANCH",
                                     "BITBUCKET_BRANCH",
                                     "APPVEYOR_REPO_BRANCH",
                                     "CHANGE_BRANCH",
                                     "BRANCH_NAME",
                                     "GIT_BRANCH",
                                     NULL};
static const char *const build[] = {"GITHUB_RUN_ID",          "CI_PIPELINE_ID",
                                    "BUILD_BUILDID",          "CIRCLE_BUILD_NUM",
                                    "BUILDKITE_BUILD_NUMBER", "TRAVIS_BUILD_NUMBER",
                                    "BITBUCKET_BUILD_NUMBER", "APPVEYOR_BUILD_NUMBER",
                                    "BUILD_NUMBER",           NULL};

static struct span first_value(const char *const *variables)
{
    struct span value = NO_SPAN;
    for (; *variables && !value.length; variables++)
        value = span_of(getenv(*variables));
    span_skip(&value, "refs/heads/");
    return value;
}

void ci_properties_add(tg_options *options)
{
    static const struct {
        const char *key;
        const char *const *variables;
    } properties[] = {{"commit", commit}, {"branch", branch}, {"build", build}};
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        struct property **end = &options->properties;
        while (*end && strcmp((*end)->key, properties[i].key) != 0)
            end = &(*end)->next;
        const struct span value = first_value(properties[i].variables);
        if (!*end && value.length)
            properties_add(end, span_of(properties[i].key), value, &options->arena);
    }
}
