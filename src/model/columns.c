#include "model/columns.h"

#define COUNTS "passed,failed,error,skipped,xfailed,xpassed"

static const struct {
    const char *name;
    const char *defaults;
    const char *available;
} kinds[ROW_KIND_COUNT] = {
    [ROW_TEST] = {"test", "source,run,state,id,classname,name,status,duration,message,line",
                  "type,source,run,id,classname,name,status,duration,duration_source,exception,message,details,output,"
                  "file,file_line,line,retries,env,description,cause,red,properties,runner,state,note"},
    [ROW_RUN] = {"run", "source,run,runner,name,env,state,verdict," COUNTS ",duration,cause,note,line",
                 "type,format,source,run,runner,name,line,state,started,duration,declared,unnamed,declared_failure,"
                 "note,records,env,failure,unnamed_groups,stopped_early,verdict,"
                 "doubt,retry,retried,ignored,directory,properties," COUNTS ",excused,cause"},
    [ROW_LOG] = {"log", "source,verdict,runs,state," COUNTS ",cause,instance_id,met,missing,not_passed,note",
                 "type,source,verdict,runs,state," COUNTS ",excused,cause,unnamed,note,instance_id,met,missing,"
                 "not_passed,fail_to_pass_passed,fail_to_pass_listed,pass_to_pass_passed,pass_to_pass_listed"},
    [ROW_CAUSE] = {"cause", "cause,tests,runs,sources", "type,cause,tests,runs,sources"},
    [ROW_NAME] = {"name", "name,status,met", "type,name,is_id,status,red,met"},
};

const char *row_kind_name(enum row_kind kind)
{
    return kinds[kind].name;
}

const char *columns_default(enum row_kind kind)
{
    return kinds[kind].defaults;
}

const char *columns_available(enum row_kind kind)
{
    return kinds[kind].available;
}

bool columns_have(enum row_kind kind, struct span column)
{
    struct span rest = span_of(kinds[kind].available);
    for (struct span key; span_split(&rest, ',', &key);)
        if (span_equal(key, column))
            return true;
    return false;
}
